# A rule for a file, so that `sudo make install` finds it made and never runs cargo as root.
CARGO_TARGET_DIR ?= $(top_builddir)/target
OPENCL_TARGET = $(abspath $(CARGO_TARGET_DIR))
OPENCL_SOURCES = $(shell find $(top_srcdir)/src $(top_srcdir)/host $(top_srcdir)/Cargo.* $(top_srcdir)/build.rs -type f)

# Cargo looks for .cargo/config.toml from the folder that it runs in.
$(phplibdir)/opencl.so: $(OPENCL_SOURCES) Makefile
	cd $(top_srcdir) && . ./tools/libclang.sh && PHP="$(PHP_EXECUTABLE)" PHP_CONFIG="$(OPENCL_PHP_CONFIG)" \
		$(CARGO) build --release --locked --target-dir $(OPENCL_TARGET) $(OPENCL_CARGO_FLAGS)
	cp $(OPENCL_TARGET)/release/$(OPENCL_LIBRARY) $@
