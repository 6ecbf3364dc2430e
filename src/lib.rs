//! OpenCL for PHP. Imports run one way: `php`, `onnx`, `array`, `runtime`, `cl`, `text`, and then `os` and `types`.

// Some of the engine serves only the optional parts.
#![cfg_attr(not(all(feature = "onnx", feature = "tokenizer")), allow(dead_code, unused_imports))]

mod array;
mod cl;
#[cfg(feature = "onnx")]
mod onnx;
mod os;
mod php;
mod runtime;
#[cfg(feature = "tokenizer")]
mod text;
mod types;

use php::bridge::module::Module;

static MODULE: Module = Module {
    name: "opencl",
    version: env!("CARGO_PKG_VERSION"),
    functions: php::FUNCTIONS,
    settings: php::settings::ALL.as_slice(),
    start,
    end_request,
    stop,
};

fn start(startup: &php::bridge::Startup) {
    let hooks =
        host_threads::Hooks { without_signals: os::with_signals_blocked, is_out_of_time: php::bridge::has_timed_out };
    host_threads::set_hooks(hooks);
    php::register(startup);
}

fn end_request() {
    os::skip_exit_handlers_after_fork(php::bridge::exit_status());
    array::close_all_tapes();
    runtime::end_request();
}

fn stop() {
    // A kept model holds arrays, which must go before their device does.
    #[cfg(feature = "onnx")]
    php::forget_models();
    runtime::stop();
}

/// Left out of test builds, which have no PHP to link against.
#[cfg_attr(not(test), unsafe(no_mangle))]
#[cfg_attr(test, expect(dead_code))]
extern "C" fn get_module() -> *mut ext_php_rs::zend::ModuleEntry {
    MODULE.entry()
}

/// The same cases in every run.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { cases: 1000, rng_seed: RngSeed::Fixed(2012), failure_persistence: None, ..Config::default() }
}

#[cfg(test)]
mod structure;
