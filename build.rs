//! Mirrors ext-php-rs's view of the target PHP as `cfg` flags, and sets the link flags.

use ext_php_rs_build::{ApiVersion, PHPInfo, emit_check_cfg, emit_php_cfg_flags, find_php};

fn main() -> anyhow::Result<()> {
    for variable in ["PHP", "PHP_CONFIG", "PATH"] {
        println!("cargo:rerun-if-env-changed={variable}");
    }
    let info = PHPInfo::get(&find_php()?)?;
    emit_check_cfg();
    emit_php_cfg_flags(ApiVersion::try_from(info.zend_version()?)?);
    println!("cargo:rustc-check-cfg=cfg(php_debug)");
    if info.debug()? {
        println!("cargo:rustc-cfg=php_debug");
    }
    if std::env::var("CARGO_CFG_TARGET_VENDOR")? == "apple" {
        // PHP's own symbols are found when it loads this library.
        println!("cargo:rustc-cdylib-link-arg=-Wl,-undefined,dynamic_lookup");
    } else {
        // Driver threads outlive PHP's dlclose() and may still call into this library.
        println!("cargo:rustc-cdylib-link-arg=-Wl,-z,nodelete");
    }
    Ok(())
}
