dnl For phpize and PIE. Cargo does the work: see Makefile.frag.

PHP_ARG_ENABLE([opencl], [whether to enable OpenCL support],
  [AS_HELP_STRING([--enable-opencl], [Enable OpenCL support])], [yes])

if test "$PHP_OPENCL" != "no"; then
  AC_PATH_PROG([CARGO], [cargo], [], [$PATH:$HOME/.cargo/bin])
  AS_IF([test -z "$CARGO"], [AC_MSG_ERROR([Rust 1.90 or newer is needed; see https://rustup.rs])])
  AC_PATH_PROG([CLANG], [clang])
  AS_IF([test -z "$CLANG"], [AC_MSG_WARN([clang and libclang are needed (Debian and Ubuntu: clang libclang-dev)])])

  dnl ext-php-rs takes only a full path.
  OPENCL_PHP_CONFIG=$(command -v "$PHP_CONFIG")
  PHP_MODULES="$PHP_MODULES \$(phplibdir)/opencl.so"
  PHP_ADD_BUILD_DIR([modules])
  PHP_SUBST([CARGO])
  PHP_SUBST([OPENCL_PHP_CONFIG])
  PHP_ADD_MAKEFILE_FRAGMENT([$abs_srcdir/Makefile.frag], [$abs_srcdir], [$abs_builddir])
fi
