# PHP's official image with the extension. Build it from the root of the checkout; see docs/containers.md.
ARG PHP_IMAGE=php:8.4-fpm

FROM rust:1-slim-bookworm AS rust

FROM ${PHP_IMAGE} AS build
ENV RUSTUP_HOME=/usr/local/rustup CARGO_HOME=/usr/local/cargo PATH=/usr/local/cargo/bin:$PATH
COPY --from=rust /usr/local/rustup /usr/local/rustup
COPY --from=rust /usr/local/cargo /usr/local/cargo
COPY packaging/docker/steps.sh /usr/local/bin/
RUN steps.sh tools
COPY . /src
ARG FEATURES=onnx,tokenizer
RUN /src/packaging/docker/steps.sh build /out

# For `--target packages --output dist`.
FROM scratch AS packages
COPY --from=build /out/dist /

FROM ${PHP_IMAGE} AS extension
RUN --mount=from=build,target=/build /build/usr/local/bin/steps.sh install /build/out

FROM extension AS pocl
RUN --mount=from=build,target=/build /build/usr/local/bin/steps.sh driver pocl

FROM extension AS nvidia
RUN --mount=from=build,target=/build /build/usr/local/bin/steps.sh driver nvidia
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility

# The last stage is the default.
FROM extension AS no-driver
