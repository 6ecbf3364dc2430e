# A rule for a file, so that `sudo make install` finds it made and never runs cargo as root.
CARGO_TARGET_DIR ?= $(top_builddir)/target
OPENCL_SOURCES = $(shell find $(top_srcdir)/src $(top_srcdir)/host $(top_srcdir)/Cargo.* $(top_srcdir)/build.rs -type f)

$(phplibdir)/opencl.so: $(OPENCL_SOURCES) Makefile
	. $(top_srcdir)/tools/libclang.sh && PHP="$(PHP_EXECUTABLE)" PHP_CONFIG="$(OPENCL_PHP_CONFIG)" \
		$(CARGO) build --release --locked --manifest-path $(top_srcdir)/Cargo.toml --target-dir $(CARGO_TARGET_DIR)
	cp $(CARGO_TARGET_DIR)/release/libopencl.so $@
