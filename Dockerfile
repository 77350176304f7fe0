# A worker for Dataflow, Flink, Spark or Dask. docs/clusters.md has the commands.
# The driver needs the same Python, Beam and causemine.
ARG PYTHON=3.11
ARG BEAM=2.79.0
FROM apache/beam_python${PYTHON}_sdk:${BEAM}

ARG BEAM
ARG EXTRAS=dask,formats,s3
COPY . /opt/causemine
RUN pip install --no-cache-dir "apache-beam==${BEAM}" "/opt/causemine[${EXTRAS}]" && rm -rf /opt/causemine

# The runners start one process for each core, so none may spread over more.
ENV OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 TOKENIZERS_PARALLELISM=false ORT_DISABLE_TELEMETRY=1
