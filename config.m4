dnl For phpize and PIE. Cargo does the work: see Makefile.frag.

PHP_ARG_ENABLE([opencl], [whether to enable OpenCL support],
  [AS_HELP_STRING([--enable-opencl], [Enable OpenCL support])], [yes])
PHP_ARG_WITH([opencl-features], [for the optional parts of the OpenCL extension],
  [AS_HELP_STRING([--with-opencl-features=LIST], [onnx, tokenizer, both with a comma (the default), or none])],
  [yes], [no])

if test "$PHP_OPENCL" != "no"; then
  AC_PATH_PROG([CARGO], [cargo], [], [$PATH:$HOME/.cargo/bin])
  opencl_rust=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' "$abs_srcdir/Cargo.toml")
  AS_IF([test -z "$CARGO"], [AC_MSG_ERROR([Rust $opencl_rust or newer is needed; see https://rustup.rs])])
  AC_PATH_PROG([CLANG], [clang])
  AS_IF([test -z "$CLANG"], [AC_MSG_WARN([clang and libclang are needed (Debian and Ubuntu: clang libclang-dev)])])

  AS_CASE([$PHP_OPENCL_FEATURES],
    [yes], [OPENCL_CARGO_FLAGS=],
    [no|none], [OPENCL_CARGO_FLAGS=--no-default-features],
    [OPENCL_CARGO_FLAGS="--no-default-features --features=$PHP_OPENCL_FEATURES"])
  AS_CASE([$host_os], [darwin*], [OPENCL_LIBRARY=libopencl.dylib], [OPENCL_LIBRARY=libopencl.so])

  dnl ext-php-rs takes only a full path.
  OPENCL_PHP_CONFIG=$(command -v "$PHP_CONFIG")
  PHP_MODULES="$PHP_MODULES \$(phplibdir)/opencl.so"
  PHP_ADD_BUILD_DIR([modules])
  PHP_SUBST([CARGO])
  PHP_SUBST([OPENCL_CARGO_FLAGS])
  PHP_SUBST([OPENCL_LIBRARY])
  PHP_SUBST([OPENCL_PHP_CONFIG])
  PHP_ADD_MAKEFILE_FRAGMENT([$abs_srcdir/Makefile.frag], [$abs_srcdir], [$abs_builddir])
fi
