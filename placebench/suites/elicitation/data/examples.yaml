# yaml-language-server: $schema=requests.schema.json
#
# The few-shot prompt's worked examples. They are model-written, and are never scored.
version: 1
items:
  - id: example-1
    criterion: R1
    difficulty: D2
    continent: Asia
    domain: planning
    date: '2025-09-15'
    request: >-
      Which of Sapporo's kindergartens are within 300 m of somewhere that sells petrol today? Send the
      layers as shapefiles.
    rationale: A distance test between two layers, one of them only described.
    resources:
      - name: kindergartens
        role: the features to select
        theme: society
        area_of_interest: Sapporo, Japan
        time_coverage: current
        data_type: point
        sensor_or_spectrum_or_bands: not_applicable
        format: Shapefile
      - name: fuel stations
        role: the features to measure distance from
        theme: economy
        area_of_interest: Sapporo, Japan
        time_coverage: current
        data_type: point
        sensor_or_spectrum_or_bands: not_applicable
        format: Shapefile

  - id: example-2
    criterion: R3
    difficulty: D1
    continent: Europe
    domain: hydrology
    date: '2025-11-03'
    request: >-
      How much area did Iceland's glaciers lose between 2000 and last year? Use outlines drawn at 1:50,000
      or better.
    rationale: The same kind of data at two dates is two resources.
    resources:
      - name: glacier outlines in 2000
        role: the earlier extent
        theme: inlandWaters
        area_of_interest: Iceland
        time_coverage: '2000'
        data_type: polygon
        spatial_resolution_or_scale: 1:50,000 or finer
        sensor_or_spectrum_or_bands: not_applicable
      - name: glacier outlines in 2024
        role: the later extent
        theme: inlandWaters
        area_of_interest: Iceland
        time_coverage: '2024'
        data_type: polygon
        spatial_resolution_or_scale: 1:50,000 or finer
        sensor_or_spectrum_or_bands: not_applicable

  - id: example-3
    criterion: S3
    difficulty: D3
    continent: North America
    domain: ecology
    date: '2025-08-18'
    request: >-
      Which of Belize's reefs passed 8 DHW in 2023? We will compute it ourselves, on cells of 5 km or
      less.
    rationale: >-
      Degree heating weeks add up twelve weeks of sea temperature above the warmest month's long-term
      mean.
    resources:
      - name: sea surface temperature
        role: the series from which heat stress is added up
        theme: oceans
        area_of_interest: Belize
        time_coverage: 2022-10/2023-12
        data_type: raster
        spatial_resolution_or_scale: 5 km or finer
        temporal_resolution: daily
      - name: sea surface temperature climatology
        role: the level above which heat counts
        theme: oceans
        area_of_interest: Belize
        data_type: raster
        other_attributes_include: [maximum monthly mean]
        spatial_resolution_or_scale: 5 km or finer
        temporal_resolution: monthly
      - name: coral reefs
        role: the features to select
        theme: biota
        area_of_interest: Belize
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
