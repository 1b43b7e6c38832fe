# Dagster's settings for every home. A dagster.yaml beside a home's placebench.yaml overrides them by heading.
telemetry:
  enabled: false

nux:
  enabled: false

# Each run is a process with hundreds of megabytes; a run already sends many requests at once.
concurrency:
  runs:
    max_concurrent_runs: 4
