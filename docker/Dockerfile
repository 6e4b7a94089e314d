# From the repository's root: docker build --file docker/Dockerfile --target cpu|gpu .
FROM python:3.14-slim-trixie AS base
ENV PATH=/opt/egocast/bin:$PATH \
    HOME=/var/lib/egocast \
    PIP_NO_CACHE_DIR=1 \
    EGOCAST_HOST=0.0.0.0 \
    EGOCAST_DATA_DIR=/var/lib/egocast \
    EGOCAST_LOG_FORMAT=json
WORKDIR /var/lib/egocast
# A new volume takes its owner from the directory that it is first mounted on.
RUN install -d -o 10001 -g 10001 /var/lib/egocast /secrets/node /secrets/nats /secrets/turn /secrets/prometheus /secrets/grafana
RUN python -m venv /opt/egocast
COPY docker/healthcheck.py docker/make-secrets.sh /opt/egocast/bin/
EXPOSE 8470/tcp 8470/udp
HEALTHCHECK --interval=10s --timeout=5s --start-period=10m CMD ["python", "/opt/egocast/bin/healthcheck.py"]
CMD ["egocast", "serve"]

# TensorRT and CUDA come as wheels, and the driver from the NVIDIA Container Toolkit.
FROM base AS gpu
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility \
    EGOCAST_RUNTIME=tensorrt \
    EGOCAST_ENGINE_CACHE=/var/lib/egocast/engines
RUN --mount=target=/source pip install "/source[gpu]"
USER 10001:10001

FROM base AS cpu
ENV EGOCAST_RUNTIME=cpu
RUN --mount=target=/source pip install /source
USER 10001:10001
