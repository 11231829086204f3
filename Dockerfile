# A worker image for Dataflow (--sdk_container_image), with the kernels already compiled.
# Both versions must be those of the machine that submits the job.
ARG PYTHON=3.11
ARG BEAM=2.79.0
FROM apache/beam_python${PYTHON}_sdk:${BEAM}
ARG BEAM

# numba's cache is for one kind of CPU, and workers need not have the builder's.
# Beam would otherwise run in a new virtual environment.
ENV NUMBA_CPU_NAME=generic \
    NUMBA_CACHE_DIR=/opt/supergram/kernels \
    OPENBLAS_NUM_THREADS=1 \
    RUN_PYTHON_SDK_IN_DEFAULT_ENVIRONMENT=1

COPY setup.py pyproject.toml requirements.txt README.md LICENSE NOTICE /tmp/source/
COPY supergram /tmp/source/supergram
COPY transforms /tmp/source/transforms
COPY pipeline /tmp/source/pipeline
RUN pip install --no-cache-dir "apache-beam==${BEAM}" "/tmp/source[gcp,aws]" && rm -rf /tmp/source

# In a layer of its own: numba may compare modification times, which saving a layer can round.
RUN python -m supergram.precompile
