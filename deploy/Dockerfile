# One image for the main machine and the workers. Build it from the repository's root.
FROM python:3.11-slim
COPY . /source
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[cluster]" && rm -r /source \
    && useradd --create-home placebench
USER placebench
ENV PLACEBENCH_HOME=/home/placebench DAGSTER_DISABLE_TELEMETRY=1
ENTRYPOINT ["placebench"]
CMD ["worker"]
