# yaml-language-server: $schema=requests.schema.json
#
# geofit-open: one request for each of GeoFitBench-LLM's 16 criteria at each of its 3 difficulties.
# The requests and their truth are model-written, and no person has validated them. They are not the
# paper's items, so scores on them do not compare with its table.
#
# A resource is required only if the request cannot be met without it, and an attribute is constrained only
# if the request settles it. Fields that are left out are `unconstrained`.
version: 1
items:
  - id: r1-d1
    criterion: R1
    difficulty: D1
    continent: Africa
    domain: planning
    date: '2026-02-03'
    request: >-
      We are choosing sites for new pedestrian crossings. Which primary schools in Nairobi lie within
      200 m of a major road?
    rationale: Both layers are named. The 200 m buffer is derived from the roads, so it is no resource.
    resources:
      - name: primary schools
        synonyms: [schools, education facilities]
        role: the features to select
        theme: [society, structure]
        area_of_interest: Nairobi, Kenya
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: major roads
        synonyms: [road network, arterial roads, highways]
        role: the features to buffer
        theme: transportation
        area_of_interest: Nairobi, Kenya
        data_type: line
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: pedestrian crossings
        synonyms: [crosswalks]
        optional: true
        role: shows which schools already have one

  - id: r1-d2
    criterion: R1
    difficulty: D2
    continent: Asia
    domain: disaster risk
    date: '2026-03-16'
    request: >-
      Which villages of Satkhira District, Bangladesh, lie outside the protection of the coastal dykes
      and are also more than 2 km, as the crow flies, from anywhere built for sitting out a cyclone?
    rationale: >-
      One containment test and one distance test, each against a layer that is only described. Straight-line
      distance needs no roads.
    resources:
      - name: villages
        synonyms: [settlements, populated places, mouzas]
        role: the features to select
        theme: [society, location, boundaries]
        area_of_interest: Satkhira, Bangladesh
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: coastal embankments
        synonyms: [embankments, polders, dykes, levees, flood defences]
        role: bounds the protected land
        theme: [structure, inlandWaters, oceans]
        area_of_interest: Satkhira, Bangladesh
        data_type: [line, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: cyclone shelters
        synonyms: [evacuation shelters, evacuation centres]
        role: the features to measure distance from
        theme: [structure, society]
        area_of_interest: Satkhira, Bangladesh
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, district boundary]
        optional: true
        role: clips the other data
      - name: coastline
        synonyms: [shoreline]
        optional: true
        role: tells the seaward side of a dyke

  - id: r1-d3
    criterion: R1
    difficulty: D3
    continent: South America
    domain: ecology
    date: '2026-05-11'
    request: >-
      Which rural properties in Paragominas, Pará, currently lack native vegetation in the riverside
      strips that Brazil's Forest Code protects? We do not trust the strips that owners declare, so
      we will draw them ourselves.
    rationale: >-
      The Code sets a strip's width by the width of the watercourse, so the buffer needs that attribute.
      The strips are derived.
    resources:
      - name: rural properties
        synonyms: [property boundaries, parcels, rural cadastre, farm boundaries]
        role: the units to report on
        theme: [planningCadastre, boundaries, farming]
        area_of_interest: Paragominas, Pará, Brazil
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: river network
        synonyms: [watercourses, hydrography, drainage network]
        role: the features from which the strips are buffered
        theme: inlandWaters
        area_of_interest: Paragominas, Pará, Brazil
        data_type: [line, polygon, raster]
        other_attributes_include: [width]
      - name: land cover
        synonyms: [land use, native vegetation, vegetation cover, forest cover]
        role: shows what grows inside the strips
        theme: [imageryBaseMapsEarthCover, biota]
        area_of_interest: Paragominas, Pará, Brazil
        time_coverage: current
        data_type: [polygon, raster]
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: springs
        synonyms: [headwaters]
        optional: true
        role: have protected circles of their own
      - name: lakes
        synonyms: [water bodies, reservoirs]
        optional: true
        role: have protected margins of their own
      - name: land cover in 2008
        synonyms: [consolidated areas, historical land cover]
        optional: true
        role: tells clearing that the Code pardons
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        optional: true
        role: helps to trace small streams
      - name: satellite imagery
        synonyms: [aerial imagery, multispectral imagery]
        optional: true
        role: checks the land cover

  - id: r2-d1
    criterion: R2
    difficulty: D1
    continent: Asia
    domain: disaster risk
    date: '2026-01-20'
    request: >-
      I need optical satellite images of Antakya, Türkiye, at 1 m or finer: one from the 30 days before
      the earthquake of 6 February 2023, and one from the 30 days after it.
    rationale: >-
      The same kind of data is needed twice, and only the relation to the event tells the two apart.
    resources:
      - name: pre-earthquake satellite imagery
        synonyms: [satellite imagery, optical imagery]
        role: shows the city before the event
        theme: imageryBaseMapsEarthCover
        area_of_interest: Antakya, Türkiye
        time_coverage: within 2023-01-07/2023-02-06
        data_type: raster
        spatial_resolution_or_scale: 1 m or finer
        sensor_or_spectrum_or_bands: [optical, visible, RGB, multispectral, panchromatic]
      - name: post-earthquake satellite imagery
        synonyms: [satellite imagery, optical imagery]
        role: shows the city after the event
        theme: imageryBaseMapsEarthCover
        area_of_interest: Antakya, Türkiye
        time_coverage: within 2023-02-06/2023-03-08
        data_type: raster
        spatial_resolution_or_scale: 1 m or finer
        sensor_or_spectrum_or_bands: [optical, visible, RGB, multispectral, panchromatic]
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data

  - id: r2-d2
    criterion: R2
    difficulty: D2
    continent: Europe
    domain: epidemiology
    date: '2026-04-07'
    request: >-
      How much less nitrogen dioxide did Madrid's monitors record, day by day, during Spain's first
      COVID-19 state of alarm than on the same dates a year earlier?
    rationale: >-
      The state of alarm ran from 14 March to 21 June 2020. Both periods must be worked out from the
      event.
    resources:
      - name: nitrogen dioxide measurements in 2020
        synonyms: [NO2 concentrations, air quality measurements]
        role: the levels during the state of alarm
        theme: [environment, climatologyMeteorologyAtmosphere]
        area_of_interest: Madrid, Spain
        time_coverage: 2020-03-14/2020-06-21
        data_type: [point, table]
        temporal_resolution: daily or finer
        sensor_or_spectrum_or_bands: not_applicable
      - name: nitrogen dioxide measurements in 2019
        synonyms: [NO2 concentrations, air quality measurements]
        role: the baseline levels a year earlier
        theme: [environment, climatologyMeteorologyAtmosphere]
        area_of_interest: Madrid, Spain
        time_coverage: 2019-03-14/2019-06-21
        data_type: [point, table]
        temporal_resolution: daily or finer
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: monitoring stations
        synonyms: [monitor locations]
        optional: true
        role: places the measurements
      - name: weather observations
        synonyms: [meteorological data]
        optional: true
        role: separates weather from the lockdown
      - name: state of alarm dates
        synonyms: [lockdown timeline]
        optional: true
        role: fixes the period

  - id: r2-d3
    criterion: R2
    difficulty: D3
    continent: Asia
    domain: epidemiology
    date: '2026-06-01'
    request: >-
      I want to model weekly dengue in Colombo from January 2018 to December 2022 on the two weather
      variables that govern breeding sites and the virus's incubation in the mosquito, each at lags
      of up to three months.
    rationale: >-
      The drivers are rainfall and temperature, and the lags mean that both series must start three
      months before the cases do.
    resources:
      - name: dengue cases
        synonyms: [dengue incidence, dengue surveillance, dengue notifications]
        role: the outcome
        theme: health
        area_of_interest: Colombo, Sri Lanka
        time_coverage: 2018/2022
        data_type: [table, point, polygon]
        temporal_resolution: weekly or finer
        sensor_or_spectrum_or_bands: not_applicable
      - name: rainfall
        role: the lagged driver of breeding sites
        theme: climatologyMeteorologyAtmosphere
        area_of_interest: Colombo, Sri Lanka
        time_coverage: 2017-10/2022-12
        data_type: [raster, point, table]
        temporal_resolution: weekly or finer
      - name: air temperature
        synonyms: [temperature]
        role: the lagged driver of incubation
        theme: climatologyMeteorologyAtmosphere
        area_of_interest: Colombo, Sri Lanka
        time_coverage: 2017-10/2022-12
        data_type: [raster, point, table]
        temporal_resolution: weekly or finer
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, district boundary]
        optional: true
        role: clips the other data
      - name: population
        synonyms: [residents, inhabitants, census counts]
        optional: true
        role: turns cases into rates

  - id: r3-d1
    criterion: R3
    difficulty: D1
    continent: South America
    domain: transport
    date: '2026-02-24'
    request: >-
      Compare the total length of the cycle lanes in Bogotá with that in Buenos Aires, as both stood
      in 2023.
    rationale: A comparison needs the same kind of data, for the same year, in each city.
    resources:
      - name: cycle lanes of Bogotá
        synonyms: [cycling network, cycleways, cycle paths, cycling infrastructure]
        role: the first side of the comparison
        theme: transportation
        area_of_interest: Bogotá, Colombia
        time_coverage: within 2023
        data_type: line
        sensor_or_spectrum_or_bands: not_applicable
      - name: cycle lanes of Buenos Aires
        synonyms: [cycling network, cycleways, cycle paths, cycling infrastructure]
        role: the second side of the comparison
        theme: transportation
        area_of_interest: Buenos Aires, Argentina
        time_coverage: within 2023
        data_type: line
        sensor_or_spectrum_or_bands: not_applicable
      - name: boundary of Bogotá
        synonyms: [administrative boundary, city boundary]
        optional: true
        role: clips the lanes
      - name: boundary of Buenos Aires
        synonyms: [administrative boundary, city boundary]
        optional: true
        role: clips the lanes

  - id: r3-d2
    criterion: R3
    difficulty: D2
    continent: Oceania
    domain: planning
    date: '2026-03-02'
    request: >-
      In 2023, who had more public parkland per head: people in Auckland or people in Brisbane?
    rationale: >-
      A rate per head needs a numerator and an unstated denominator, for each city and for the same
      year.
    resources:
      - name: public parks of Auckland
        synonyms: [parks, green space, public open space, parkland]
        role: the area of parkland
        theme: [planningCadastre, environment, society]
        area_of_interest: Auckland, New Zealand
        time_coverage: within 2023
        data_type: [polygon, raster]
      - name: public parks of Brisbane
        synonyms: [parks, green space, public open space, parkland]
        role: the area of parkland
        theme: [planningCadastre, environment, society]
        area_of_interest: Brisbane, Australia
        time_coverage: within 2023
        data_type: [polygon, raster]
      - name: population of Auckland
        synonyms: [residents, inhabitants, census counts]
        role: the denominator
        theme: society
        area_of_interest: Auckland, New Zealand
        time_coverage: within 2023
        data_type: [raster, polygon, table, point]
      - name: population of Brisbane
        synonyms: [residents, inhabitants, census counts]
        role: the denominator
        theme: society
        area_of_interest: Brisbane, Australia
        time_coverage: within 2023
        data_type: [raster, polygon, table, point]
      - name: boundary of Auckland
        synonyms: [administrative boundary, city boundary, urban area boundary]
        optional: true
        role: gives parks and people one extent
      - name: boundary of Brisbane
        synonyms: [administrative boundary, city boundary, urban area boundary]
        optional: true
        role: gives parks and people one extent

  - id: r3-d3
    criterion: R3
    difficulty: D3
    continent: Africa
    domain: planning
    date: '2026-04-13'
    request: >-
      Did Addis Ababa use land efficiently as it grew from 2010 to 2020? Report it as the UN's
      Sustainable Development Goals do, from the two end years.
    rationale: >-
      Indicator 11.3.1 divides the growth rate of built-up land by that of population, so each is needed
      at both dates.
    resources:
      - name: built-up area in 2010
        synonyms: [urban extent, land cover, impervious surface, urban footprint]
        role: land consumed at the start
        theme: [imageryBaseMapsEarthCover, planningCadastre]
        area_of_interest: Addis Ababa, Ethiopia
        time_coverage: within 2010
        data_type: [polygon, raster]
      - name: built-up area in 2020
        synonyms: [urban extent, land cover, impervious surface, urban footprint]
        role: land consumed at the end
        theme: [imageryBaseMapsEarthCover, planningCadastre]
        area_of_interest: Addis Ababa, Ethiopia
        time_coverage: within 2020
        data_type: [polygon, raster]
      - name: population in 2010
        synonyms: [residents, inhabitants, census counts]
        role: people at the start
        theme: society
        area_of_interest: Addis Ababa, Ethiopia
        time_coverage: within 2010
        data_type: [raster, polygon, table, point]
      - name: population in 2020
        synonyms: [residents, inhabitants, census counts]
        role: people at the end
        theme: society
        area_of_interest: Addis Ababa, Ethiopia
        time_coverage: within 2020
        data_type: [raster, polygon, table, point]
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, urban area boundary]
        optional: true
        role: clips the other data

  - id: r4-d1
    criterion: R4
    difficulty: D1
    continent: North America
    domain: transport
    date: '2026-01-12'
    request: Count the traffic crashes reported during 2024 in each of Chicago's community areas.
    rationale: >-
      A count needs the events and the units that they are counted in. The table of counts is the output.
    resources:
      - name: traffic crashes
        synonyms: [road accidents, collisions, crashes]
        role: the events to count
        theme: [transportation, society]
        area_of_interest: Chicago, Illinois, United States
        time_coverage: '2024'
        data_type: [point, table]
        sensor_or_spectrum_or_bands: not_applicable
      - name: community areas
        synonyms: [community area boundaries]
        role: the units to count in
        theme: boundaries
        area_of_interest: Chicago, Illinois, United States
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: city boundary
        synonyms: [city limits]
        optional: true
        role: clips the crashes

  - id: r4-d2
    criterion: R4
    difficulty: D2
    continent: Asia
    domain: agriculture
    date: '2026-05-04'
    request: >-
      How many hectares of rice went under water in each province of Vietnam's Mekong Delta in October
      2011? Use the provinces as they were then.
    rationale: The sum is over an overlay of two unnamed layers, by units that have since been merged.
    resources:
      - name: flood extent
        synonyms: [inundation, flooded area, surface water extent, radar imagery]
        role: shows what was under water
        theme: [inlandWaters, imageryBaseMapsEarthCover]
        area_of_interest: Mekong Delta, Vietnam
        time_coverage: within 2011-10
        data_type: [polygon, raster]
      - name: rice fields
        synonyms: [rice area, rice extent, paddy, crop type map, rice cultivation]
        role: shows where rice grew
        theme: [farming, imageryBaseMapsEarthCover]
        area_of_interest: Mekong Delta, Vietnam
        time_coverage: within 2011
        data_type: [polygon, raster]
      - name: province boundaries
        synonyms: [provinces, administrative boundaries]
        role: the units to sum in
        theme: boundaries
        area_of_interest: Mekong Delta, Vietnam
        time_coverage: within 2011
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: permanent water
        synonyms: [water bodies]
        optional: true
        role: is taken out of the flood
      - name: crop calendar
        optional: true
        role: tells which fields were planted
      - name: delta boundary
        synonyms: [study area boundary]
        optional: true
        role: clips the other data

  - id: r4-d3
    criterion: R4
    difficulty: D3
    continent: Africa
    domain: ecology
    date: '2026-06-15'
    request: >-
      Total the above-ground carbon that each province of the Democratic Republic of the Congo lost
      to deforestation from the start of 2016 to the end of 2022, as activity data times an emission
      factor that varies from place to place.
    rationale: >-
      Activity data is the area cleared, and the factor is the biomass that stood there. The request
      fixes no year for the biomass.
    resources:
      - name: forest loss
        synonyms: [deforestation, tree cover loss, forest change]
        role: the activity data
        theme: [biota, environment, imageryBaseMapsEarthCover]
        area_of_interest: Democratic Republic of the Congo
        time_coverage: 2016/2022
        data_type: [polygon, raster]
      - name: above-ground biomass
        synonyms: [biomass density, carbon stock, carbon density]
        role: the emission factor before clearing
        theme: [biota, environment]
        area_of_interest: Democratic Republic of the Congo
        data_type: [polygon, raster]
      - name: province boundaries
        synonyms: [provinces, administrative boundaries]
        role: the units to sum in
        theme: boundaries
        area_of_interest: Democratic Republic of the Congo
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: forest extent
        synonyms: [forest cover, tree cover, forest mask, land cover]
        optional: true
        role: defines what was forest
      - name: carbon fraction
        synonyms: [conversion factor]
        optional: true
        role: turns biomass into carbon
      - name: country boundary
        synonyms: [national boundary]
        optional: true
        role: clips the other data

  - id: r5-d1
    criterion: R5
    difficulty: D1
    continent: Oceania
    domain: ecology
    date: '2026-02-17'
    request: >-
      In Otago, New Zealand, find the rivers that cross dairy farms, then the lakes that those rivers
      flow into, then the campsites within 1 km of those lakes.
    rationale: >-
      Each of three hops brings a named layer, and the middle hop needs to know which way a river flows.
    resources:
      - name: dairy farms
        synonyms: [dairy land use, farm boundaries, agricultural land use]
        role: the start of the chain
        theme: farming
        area_of_interest: Otago, New Zealand
        data_type: [polygon, raster]
      - name: river network
        synonyms: [watercourses, hydrography, drainage network]
        role: links farms to lakes
        theme: inlandWaters
        area_of_interest: Otago, New Zealand
        data_type: line
        other_attributes_include: [[direction, downstream, connectivity, topology]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: lakes
        synonyms: [water bodies]
        role: receive the rivers
        theme: inlandWaters
        area_of_interest: Otago, New Zealand
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: campsites
        synonyms: [campgrounds, camping areas]
        role: the features to select
        theme: [society, structure, location, economy]
        area_of_interest: Otago, New Zealand
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, region boundary, province boundary, state boundary]
        optional: true
        role: clips the other data
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        optional: true
        role: gives the direction of flow

  - id: r5-d2
    criterion: R5
    difficulty: D2
    continent: North America
    domain: disaster risk
    date: '2026-05-18'
    request: >-
      If a 100-year flood knocked out every electrical substation that it reached in Harris County,
      Texas, which nursing homes would lose mains power?
    rationale: >-
      Flood to substation to customer: the link from a substation to those it supplies is never named.
    resources:
      - name: 100-year floodplain
        synonyms: [flood hazard zones, flood extent, floodplain, flood depth]
        role: selects the substations that fail
        theme: [inlandWaters, environment]
        area_of_interest: Harris County, Texas, United States
        data_type: [polygon, raster]
      - name: electrical substations
        synonyms: [substations]
        role: the assets that fail
        theme: utilitiesCommunication
        area_of_interest: Harris County, Texas, United States
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: substation service areas
        synonyms: [distribution network, distribution feeders, power lines, electricity grid]
        role: links each substation to its customers
        theme: utilitiesCommunication
        area_of_interest: Harris County, Texas, United States
        data_type: [polygon, line, table]
        sensor_or_spectrum_or_bands: not_applicable
      - name: nursing homes
        synonyms: [care homes, long-term care facilities, nursing facilities]
        role: the features to select
        theme: [health, structure]
        area_of_interest: Harris County, Texas, United States
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, county boundary]
        optional: true
        role: clips the other data
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        optional: true
        role: compares equipment with the flood level
      - name: transmission lines
        synonyms: [transmission network]
        optional: true
        role: carries failures to other substations

  - id: r5-d3
    criterion: R5
    difficulty: D3
    continent: South America
    domain: epidemiology
    date: '2026-03-23'
    request: >-
      Rank the communities of Madre de Dios, Peru, by their likely intake of methylmercury. Nobody has
      sampled hair, fish or water there for us, so follow the pathway from its source to the plate.
    rationale: >-
      The pathway runs from gold mining, down the rivers, into the fish that each community eats. Samples
      are ruled out.
    resources:
      - name: gold mining sites
        synonyms: [mining areas, gold mines, artisanal mining, mining extent]
        role: the source of mercury
        theme: [economy, environment, geoscientificInformation]
        area_of_interest: Madre de Dios, Peru
        data_type: [point, polygon, raster]
      - name: river network
        synonyms: [watercourses, hydrography, drainage network]
        role: carries mercury downstream
        theme: inlandWaters
        area_of_interest: Madre de Dios, Peru
        data_type: [line, raster]
        other_attributes_include: [[direction, downstream, upstream, connectivity, topology]]
      - name: communities
        synonyms: [settlements, villages, populated places]
        role: the units to rank
        theme: [society, location, boundaries]
        area_of_interest: Madre de Dios, Peru
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: fish consumption
        synonyms: [diet survey, dietary intake, food consumption]
        role: turns contaminated fish into intake
        theme: [health, society]
        area_of_interest: Madre de Dios, Peru
        data_type: [table, point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, region boundary, department boundary]
        optional: true
        role: clips the other data
      - name: wetlands
        synonyms: [floodplains, mining ponds, land cover]
        optional: true
        role: where mercury is methylated
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        optional: true
        role: routes the flow
      - name: catchments
        synonyms: [watersheds]
        optional: true
        role: link mines to reaches
      - name: fishing grounds
        synonyms: [fishing areas]
        optional: true
        role: link communities to reaches
      - name: fish species
        synonyms: [trophic levels]
        optional: true
        role: weights the diet
      - name: river discharge
        synonyms: [streamflow]
        optional: true
        role: dilutes the load
      - name: population
        synonyms: [residents, inhabitants, census counts]
        optional: true
        role: sizes each community

  - id: r6-d1
    criterion: R6
    difficulty: D1
    continent: Africa
    domain: planning
    date: '2026-01-26'
    request: >-
      I need the 2011 census population of every ward in Gauteng, and ward boundaries of that year that
      let me roll the wards up to municipalities with no spatial join and no lookup table.
    rationale: >-
      Counts must be at the lowest level asked for, and rolling up without geometry needs each ward's
      parent.
    resources:
      - name: ward population
        synonyms: [population, residents, inhabitants, census counts]
        role: the values to map and sum
        theme: society
        area_of_interest: Gauteng, South Africa
        time_coverage: within 2011
        data_type: [table, polygon]
        spatial_resolution_or_scale: ward
        sensor_or_spectrum_or_bands: not_applicable
      - name: ward boundaries
        synonyms: [wards]
        role: the lower level, with a link to the upper
        theme: boundaries
        area_of_interest: Gauteng, South Africa
        time_coverage: within 2011
        data_type: polygon
        other_attributes_include: [[municipality, municipal, parent]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: municipality boundaries
        synonyms: [municipal boundaries]
        optional: true
        role: draws the upper level
      - name: province boundary
        optional: true
        role: clips the wards

  - id: r6-d2
    criterion: R6
    difficulty: D2
    continent: Africa
    domain: epidemiology
    date: '2026-04-20'
    request: >-
      Show malaria incidence per 1,000 people for each clinic's catchment in Zomba District, Malawi, in
      each quarter of 2023. The catchments are already drawn. They cut across the census units, so
      totals for those units will not do.
    rationale: >-
      Cases must nest in catchments and quarters, and the denominator must be finer than units that
      do not nest.
    resources:
      - name: malaria cases
        synonyms: [malaria surveillance, malaria case counts]
        role: the numerator
        theme: health
        area_of_interest: Zomba, Malawi
        time_coverage: '2023'
        data_type: [table, point, polygon]
        spatial_resolution_or_scale: [facility, clinic, catchment, village, household]
        temporal_resolution: quarterly or finer
        sensor_or_spectrum_or_bands: not_applicable
      - name: clinic catchments
        synonyms: [health facility catchments, catchment areas]
        role: the units to report on
        theme: [health, boundaries]
        area_of_interest: Zomba, Malawi
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: gridded population
        synonyms: [population]
        role: the denominator, summed within catchments
        theme: society
        area_of_interest: Zomba, Malawi
        time_coverage: within 2023
        data_type: [raster, point]
      - name: study area boundary
        synonyms: [administrative boundary, district boundary]
        optional: true
        role: clips the other data
      - name: health facilities
        synonyms: [clinics]
        optional: true
        role: link reports to catchments
      - name: census units
        synonyms: [enumeration areas]
        optional: true
        role: calibrate the population
      - name: buildings
        synonyms: [building footprints]
        optional: true
        role: spread people within census units

  - id: r6-d3
    criterion: R6
    difficulty: D3
    continent: Asia
    domain: planning
    date: '2026-06-08'
    request: >-
      Nepal's 2021 census is published no finer than the ward. Make a dasymetric 100 m population grid
      of the Kathmandu Valley from it, giving each cell people in proportion to its floor space. One
      layer must be enough to work that space out.
    rationale: >-
      Going down a level needs the counts, their zones and a finer weight: footprint times storeys.
      The grid is the output.
    resources:
      - name: ward population
        synonyms: [population, census counts]
        role: the totals to spread
        theme: society
        area_of_interest: Kathmandu Valley, Nepal
        time_coverage: within 2021
        data_type: [table, polygon]
        spatial_resolution_or_scale: ward
        sensor_or_spectrum_or_bands: not_applicable
      - name: ward boundaries
        synonyms: [wards]
        role: the source zones
        theme: boundaries
        area_of_interest: Kathmandu Valley, Nepal
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: buildings
        synonyms: [building footprints, building heights, built-up volume, floor area]
        role: the weight within each ward
        theme: structure
        area_of_interest: Kathmandu Valley, Nepal
        data_type: [polygon, raster]
        other_attributes_include: [[height, storeys, floors, levels, floor area, floor space, volume]]
      - name: valley boundary
        synonyms: [study area boundary]
        optional: true
        role: clips the grid
      - name: land cover
        synonyms: [land use]
        optional: true
        role: leaves out floor space that is not lived in

  - id: r7-d1
    criterion: R7
    difficulty: D1
    continent: North America
    domain: planning
    date: '2026-02-09'
    request: >-
      From Toronto's fire stations and its street network, map everywhere that a crew can drive to in
      six minutes without going the wrong way down a street.
    rationale: Drive time is a property of the network, which therefore needs speeds and directions.
    resources:
      - name: fire stations
        synonyms: [fire halls]
        role: the origins
        theme: [structure, society]
        area_of_interest: Toronto, Ontario, Canada
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: road network
        synonyms: [street centrelines]
        role: the network to route on
        theme: transportation
        area_of_interest: Toronto, Ontario, Canada
        data_type: line
        other_attributes_include: [[speed, travel time, drive time], [one-way, oneway, direction, directionality]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: traffic speeds
        synonyms: [traffic conditions]
        optional: true
        role: refine the travel times
      - name: turn restrictions
        optional: true
        role: refine the routes

  - id: r7-d2
    criterion: R7
    difficulty: D2
    continent: South America
    domain: transport
    date: '2026-03-30'
    request: >-
      From the centre of each district of the city of São Paulo, how many jobs can someone without a
      car or a bicycle reach in 45 minutes, leaving at 7 on a weekday morning?
    rationale: Travel without a car joins two networks, one of them timetabled. Neither is named.
    resources:
      - name: public transport network
        synonyms: [transit schedules, public transport timetables, GTFS]
        role: gives the rides and their times
        theme: transportation
        area_of_interest: São Paulo, Brazil
        data_type: [table, line, point]
        other_attributes_include: [[timetable, schedule, stop times, departure, frequency, headway, GTFS]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: walking network
        synonyms: [pedestrian network, street network, footpaths]
        role: gives the walks to, from and between stops
        theme: transportation
        area_of_interest: São Paulo, Brazil
        data_type: line
        sensor_or_spectrum_or_bands: not_applicable
      - name: jobs
        synonyms: [employment, workplaces]
        role: the opportunities to count
        theme: [economy, society]
        area_of_interest: São Paulo, Brazil
        data_type: [raster, polygon, table, point]
      - name: district boundaries
        synonyms: [districts, district centroids]
        role: the origins
        theme: boundaries
        area_of_interest: São Paulo, Brazil
        data_type: [polygon, point]
        sensor_or_spectrum_or_bands: not_applicable
      - name: city boundary
        synonyms: [municipal boundary]
        optional: true
        role: clips the origins
      - name: transit stops
        synonyms: [stations]
        optional: true
        role: join the two networks
      - name: population
        synonyms: [residents, inhabitants, census counts]
        optional: true
        role: weights each district's centre

  - id: r7-d3
    criterion: R7
    difficulty: D3
    continent: Europe
    domain: ecology
    date: '2026-05-25'
    request: >-
      We can afford ten river restoration works in the Loire basin. Which ten would let Atlantic salmon
      returning from the sea reach the most additional spawning ground?
    rationale: >-
      Gain depends on the order of obstacles along a branching network, and on how passable each is.
    resources:
      - name: river network
        synonyms: [watercourses, hydrography, drainage network]
        role: the network that the fish climb
        theme: inlandWaters
        area_of_interest: ['Loire basin, France', 'Loire catchment, France', 'Loire watershed, France']
        data_type: line
        other_attributes_include: [[direction, downstream, upstream, connectivity, topology]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: river barriers
        synonyms: [barriers, dams, weirs, obstacles]
        role: the breaks in the network, and the candidates for works
        theme: [structure, inlandWaters]
        area_of_interest: ['Loire basin, France', 'Loire catchment, France', 'Loire watershed, France']
        data_type: [point, line]
        other_attributes_include: [[passability, passable, height, fish pass, fish passage]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: spawning habitat
        synonyms: [spawning grounds, salmon habitat, habitat suitability]
        role: the gain upstream of each barrier
        theme: [biota, environment]
        area_of_interest: ['Loire basin, France', 'Loire catchment, France', 'Loire watershed, France']
        data_type: [line, polygon, raster, point]
      - name: basin boundary
        synonyms: [catchment boundary, study area boundary]
        optional: true
        role: clips the network
      - name: salmon distribution
        synonyms: [salmon occurrence, salmon counts]
        optional: true
        role: shows how far fish get today
      - name: restoration costs
        synonyms: [removal costs]
        optional: true
        role: break ties
      - name: river discharge
        synonyms: [streamflow]
        optional: true
        role: affects passability
      - name: water temperature
        synonyms: [water quality]
        optional: true
        role: affects the habitat
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        optional: true
        role: gives the gradient
      - name: estuary
        synonyms: [river mouth]
        optional: true
        role: is where the fish enter

  - id: s1-d1
    criterion: S1
    difficulty: D1
    continent: Europe
    domain: epidemiology
    date: '2026-01-19'
    request: >-
      Can you get me a map layer of all the chemists in Leeds, and one of the places where people go
      to see their family doctor?
    rationale: >-
      Catalogues say pharmacies and general practices. Repeating the request's own words would find
      neither.
    resources:
      - name: pharmacies
        synonyms: [dispensing pharmacies, drugstores]
        role: the first layer asked for
        theme: health
        area_of_interest: Leeds, England, United Kingdom
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: general practices
        synonyms: [GP surgeries, GP practices, primary care facilities, general practitioners]
        role: the second layer asked for
        theme: health
        area_of_interest: Leeds, England, United Kingdom
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data

  - id: s1-d2
    criterion: S1
    difficulty: D2
    continent: Oceania
    domain: ecology
    date: '2026-02-02'
    request: >-
      Which bushwalks in the Blue Mountains, New South Wales, go through country that went up in the
      Black Summer?
    rationale: >-
      Bushwalks are catalogued as trails, and country that went up as the burnt area of the 2019 to
      2020 fire season.
    resources:
      - name: walking tracks
        synonyms: [hiking trails, trails, footpaths, bushwalking tracks]
        role: the features to select
        theme: [transportation, society]
        area_of_interest: Blue Mountains, New South Wales, Australia
        data_type: line
        sensor_or_spectrum_or_bands: not_applicable
      - name: burnt area
        synonyms: [fire extent, fire perimeters, fire scars, fire history, fire severity]
        role: shows what burned
        theme: [environment, biota]
        area_of_interest: Blue Mountains, New South Wales, Australia
        time_coverage: [2019/2020, 2019-07/2020-06, 2019-07/2020-03, 2019-09/2020-03, 2019-10/2020-02]
        data_type: [polygon, raster]
      - name: study area boundary
        synonyms: [administrative boundary, national park boundary, region boundary]
        optional: true
        role: clips the other data

  - id: s1-d3
    criterion: S1
    difficulty: D3
    continent: Asia
    domain: agriculture
    date: '2026-04-27'
    request: >-
      Farmers in Khorezm, Uzbekistan, tell us that their land is "turning white" because "the water
      underneath keeps coming up". Which fields have it already, and which are next?
    rationale: The farmers describe soil salinisation that is driven by a shallow water table.
    resources:
      - name: soil salinity
        synonyms: [soil electrical conductivity, salt-affected soils, salinity index]
        role: shows the land already affected
        theme: [geoscientificInformation, farming, environment]
        area_of_interest: ['Khorezm, Uzbekistan', 'Xorazm, Uzbekistan']
        data_type: [raster, point, polygon]
      - name: water table depth
        synonyms: [groundwater level, groundwater depth]
        role: shows where salt will rise next
        theme: [inlandWaters, geoscientificInformation]
        area_of_interest: ['Khorezm, Uzbekistan', 'Xorazm, Uzbekistan']
        data_type: [raster, point, table]
      - name: agricultural fields
        synonyms: [cropland, field boundaries, farmland, agricultural parcels]
        role: the units to report on
        theme: farming
        area_of_interest: ['Khorezm, Uzbekistan', 'Xorazm, Uzbekistan']
        data_type: [polygon, raster]
      - name: study area boundary
        synonyms: [administrative boundary, region boundary, province boundary, state boundary]
        optional: true
        role: clips the other data
      - name: groundwater salinity
        synonyms: [groundwater quality]
        optional: true
        role: sets how much salt rises
      - name: irrigation network
        synonyms: [canals]
        optional: true
        role: feeds the water table
      - name: drainage network
        synonyms: [drains]
        optional: true
        role: lowers the water table
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        optional: true
        role: finds low ground
      - name: soil texture
        synonyms: [soil properties]
        optional: true
        role: sets the capillary rise
      - name: evapotranspiration
        synonyms: [evaporation]
        optional: true
        role: draws water up
      - name: satellite imagery
        synonyms: [aerial imagery, multispectral imagery]
        optional: true
        role: shows salt crusts

  - id: s2-d1
    criterion: S2
    difficulty: D1
    continent: Europe
    domain: energy
    date: '2026-03-09'
    request: Map the plants in Poland that run on lignite, each with its size in megawatts.
    rationale: >-
      These plants are power stations, not vegetation, and their size is their generating capacity.
    resources:
      - name: power plants
        synonyms: [power stations, generating stations, lignite-fired plants]
        role: the features to map
        theme: [utilitiesCommunication, economy, structure]
        area_of_interest: Poland
        data_type: [point, polygon]
        other_attributes_include: [[capacity, megawatts, MW], [lignite, brown coal, fuel]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, country boundary, national boundary]
        optional: true
        role: clips the other data

  - id: s2-d2
    criterion: S2
    difficulty: D2
    continent: South America
    domain: disaster risk
    date: '2026-04-06'
    request: >-
      Which banks around Rosario, Argentina, lost the most ground between 2015 and 2023, and what is
      standing within 100 m of them today that people live or work in?
    rationale: >-
      Banks that lose ground beside buildings are those of the Paraná, not lenders. Retreat needs their
      position at both dates.
    resources:
      - name: river bank lines in 2015
        synonyms: [river banks, banklines, shoreline, river channel, water extent, satellite imagery]
        role: the earlier position of the banks
        theme: [inlandWaters, imageryBaseMapsEarthCover]
        area_of_interest: Rosario, Argentina
        time_coverage: within 2015
        data_type: [line, polygon, raster]
      - name: river bank lines in 2023
        synonyms: [river banks, banklines, shoreline, river channel, water extent, satellite imagery]
        role: the later position of the banks
        theme: [inlandWaters, imageryBaseMapsEarthCover]
        area_of_interest: Rosario, Argentina
        time_coverage: within 2023
        data_type: [line, polygon, raster]
      - name: buildings
        synonyms: [building footprints]
        role: the features to select
        theme: structure
        area_of_interest: Rosario, Argentina
        time_coverage: current
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: river levels
        synonyms: [water levels, gauge records]
        optional: true
        role: make the two dates comparable
      - name: land cover
        synonyms: [land use]
        optional: true
        role: tells homes and workplaces from other buildings

  - id: s2-d3
    criterion: S2
    difficulty: D3
    continent: North America
    domain: ecology
    date: '2026-06-22'
    request: >-
      Around Kelowna, British Columbia, which stands have enough litter and ladders for a run to reach
      the crowns on a bad August afternoon? Allow for the lie of the land.
    rationale: >-
      Stands, litter, ladders and crowns are forestry's words, and the subject is crown fire: surface
      fuel, canopy, weather and slope.
    resources:
      - name: forest stands
        synonyms: [forest inventory, vegetation inventory, canopy structure, canopy fuels]
        role: the units to rate
        theme: biota
        area_of_interest: ['Kelowna, British Columbia, Canada', 'Okanagan, British Columbia, Canada']
        data_type: [polygon, raster, point cloud]
      - name: surface fuels
        synonyms: [fuel types, fuel load, fuel model, litter load]
        role: sets the intensity of a surface fire
        theme: [biota, environment]
        area_of_interest: ['Kelowna, British Columbia, Canada', 'Okanagan, British Columbia, Canada']
        data_type: [raster, polygon, point]
      - name: fire weather
        synonyms: [weather, wind, meteorological data]
        role: defines a bad afternoon
        theme: climatologyMeteorologyAtmosphere
        area_of_interest: ['Kelowna, British Columbia, Canada', 'Okanagan, British Columbia, Canada']
        data_type: [raster, point, table]
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        role: gives the slope that speeds a fire
        theme: elevation
        area_of_interest: ['Kelowna, British Columbia, Canada', 'Okanagan, British Columbia, Canada']
        data_type: [raster, point cloud]
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: lidar point cloud
        synonyms: [canopy height, canopy base height, ladder fuels]
        optional: true
        role: measures the canopy where the inventory does not
      - name: fuel moisture
        optional: true
        role: refines the weather
      - name: fire history
        synonyms: [past fires]
        optional: true
        role: updates the fuels

  - id: s3-d1
    criterion: S3
    difficulty: D1
    continent: Africa
    domain: planning
    date: '2026-01-05'
    request: >-
      Please find a DEM at 30 m or better and a 2021 LULC grid for Rwanda, both as COGs in WGS 84 /
      UTM 35S.
    rationale: Two datasets, a format and a coordinate system are all given in shorthand.
    resources:
      - name: digital elevation model
        synonyms: [terrain model]
        role: the first layer asked for
        theme: elevation
        area_of_interest: Rwanda
        data_type: raster
        spatial_resolution_or_scale: 30 m or finer
        spatial_reference: EPSG:32735
        format: Cloud Optimized GeoTIFF
      - name: land use and land cover
        synonyms: [land cover, land use]
        role: the second layer asked for
        theme: imageryBaseMapsEarthCover
        area_of_interest: Rwanda
        time_coverage: within 2021
        data_type: raster
        spatial_reference: EPSG:32735
        format: Cloud Optimized GeoTIFF
      - name: study area boundary
        synonyms: [administrative boundary, country boundary, national boundary]
        optional: true
        role: clips the other data

  - id: s3-d2
    criterion: S3
    difficulty: D2
    continent: Africa
    domain: epidemiology
    date: '2026-02-16'
    request: >-
      Map the LGAs of Kano State that had both low DTP3 and high U5MR in 2021, so that we can target
      RI outreach.
    rationale: >-
      The shorthand stands for local government areas, third-dose vaccine coverage and under-five mortality.
      Routine immunisation is the purpose, not an input.
    resources:
      - name: local government areas
        synonyms: [LGA boundaries]
        role: the units to map
        theme: boundaries
        area_of_interest: Kano, Nigeria
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: DTP3 vaccination coverage
        synonyms: [vaccination coverage, DTP3 coverage, Penta3 coverage]
        role: the first condition
        theme: health
        area_of_interest: Kano, Nigeria
        time_coverage: within 2021
        data_type: [table, polygon, raster]
        spatial_resolution_or_scale: [local government area, LGA, admin 2, ward, 10 km or finer]
      - name: under-five mortality rate
        synonyms: [child mortality, under-5 mortality]
        role: the second condition
        theme: health
        area_of_interest: Kano, Nigeria
        time_coverage: within 2021
        data_type: [table, polygon, raster]
        spatial_resolution_or_scale: [local government area, LGA, admin 2, ward, 10 km or finer]
      - name: state boundary
        optional: true
        role: clips the other data
      - name: child population
        synonyms: [under-five population, population]
        optional: true
        role: weights gridded rates
      - name: health facilities
        synonyms: [vaccination sites]
        optional: true
        role: are the bases for outreach

  - id: s3-d3
    criterion: S3
    difficulty: D3
    continent: Asia
    domain: agriculture
    date: '2026-05-12'
    request: >-
      Run RUSLE for Yan'an, Shaanxi, for 2020, with R from that year alone, C from that year's NDVI,
      and P set to 1. We have none of the factor grids yet.
    rationale: >-
      The soil loss equation's factors R, K, LS and C come from rainfall, soil, terrain and greenness.
      P needs no data.
    resources:
      - name: rainfall
        synonyms: [rainfall erosivity]
        role: gives the R factor
        theme: climatologyMeteorologyAtmosphere
        area_of_interest: Yan'an, Shaanxi, China
        time_coverage: '2020'
        data_type: [raster, point, table]
      - name: soil properties
        synonyms: [soil map, soil texture, soil erodibility]
        role: gives the K factor
        theme: geoscientificInformation
        area_of_interest: Yan'an, Shaanxi, China
        data_type: [raster, polygon, point]
        other_attributes_include: [[texture, sand silt clay, erodibility, particle size]]
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        role: gives the LS factor
        theme: elevation
        area_of_interest: Yan'an, Shaanxi, China
        data_type: raster
      - name: vegetation index
        synonyms: [NDVI, multispectral imagery, satellite imagery, surface reflectance]
        role: gives the C factor
        theme: [imageryBaseMapsEarthCover, biota]
        area_of_interest: Yan'an, Shaanxi, China
        time_coverage: within 2020
        data_type: raster
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, prefecture boundary]
        optional: true
        role: clips the other data
      - name: land cover
        synonyms: [land use]
        optional: true
        role: masks water and built-up land

  - id: s4-d1
    criterion: S4
    difficulty: D1
    continent: North America
    domain: disaster risk
    date: '2026-03-03'
    request: >-
      I need a bare-earth elevation grid of Miami-Dade County with cells no larger than 3 feet, as a
      GeoTIFF, and the outlines of all land parcels there of more than 5 acres.
    rationale: >-
      One limit bounds a resolution and the other filters features. Both may be restated in metric units.
    resources:
      - name: digital terrain model
        synonyms: [digital elevation model, bare-earth elevation]
        role: the grid asked for
        theme: elevation
        area_of_interest: Miami-Dade County, Florida, United States
        data_type: raster
        spatial_resolution_or_scale: 3 ft or finer
        format: GeoTIFF
      - name: land parcels
        synonyms: [parcels, cadastre, property boundaries]
        role: the outlines asked for
        theme: planningCadastre
        area_of_interest: Miami-Dade County, Florida, United States
        data_type: polygon
        other_attributes_include: [more than 5 acres]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, county boundary]
        optional: true
        role: clips the other data

  - id: s4-d2
    criterion: S4
    difficulty: D2
    continent: Asia
    domain: epidemiology
    date: '2026-04-14'
    request: >-
      How many people in Nadia District, West Bengal, live within half a mile of a well that has tested
      above 10 ppb for arsenic? Count them on cells of a hectare or less.
    rationale: >-
      Ten parts per billion is 10 µg/L, and a hectare is a 100 m cell. The tests must be values at wells,
      not district means.
    resources:
      - name: well arsenic tests
        synonyms: [arsenic concentrations, groundwater quality, well water quality, arsenic measurements]
        role: selects the unsafe wells
        theme: [health, inlandWaters, environment]
        area_of_interest: Nadia, West Bengal, India
        data_type: [point, table]
        other_attributes_include: [above 10 µg/L]
        sensor_or_spectrum_or_bands: not_applicable
      - name: gridded population
        synonyms: [population]
        role: the people to count
        theme: society
        area_of_interest: Nadia, West Bengal, India
        data_type: raster
        spatial_resolution_or_scale: 100 m or finer
      - name: study area boundary
        synonyms: [administrative boundary, district boundary]
        optional: true
        role: clips the other data
      - name: wells
        synonyms: [tube wells]
        optional: true
        role: place tests that have no coordinates

  - id: s4-d3
    criterion: S4
    difficulty: D3
    continent: Africa
    domain: agriculture
    date: '2026-06-29'
    request: >-
      Which apple orchards in the Western Cape got fewer than 800 chill hours from May to August 2024?
      Valleys differ, so use no cell bigger than 100 hectares, and do not estimate the hours from daily
      extremes.
    rationale: Chill hours are counted from hourly air temperature, and 100 hectares is a 1 km cell.
    resources:
      - name: air temperature
        synonyms: [temperature]
        role: the series from which chill hours are counted
        theme: climatologyMeteorologyAtmosphere
        area_of_interest: Western Cape, South Africa
        time_coverage: 2024-05/2024-08
        data_type: raster
        spatial_resolution_or_scale: 1 km or finer
        temporal_resolution: hourly or finer
      - name: apple orchards
        synonyms: [orchards, crop type map, crop census]
        role: the units to report on
        theme: farming
        area_of_interest: Western Cape, South Africa
        data_type: [polygon, raster, point]
      - name: study area boundary
        synonyms: [administrative boundary, region boundary, province boundary, state boundary]
        optional: true
        role: clips the other data
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        optional: true
        role: downscales the temperature
      - name: weather stations
        synonyms: [station observations]
        optional: true
        role: check the grid

  - id: s5-d1
    criterion: S5
    difficulty: D1
    continent: Antarctica
    domain: ecology
    date: '2026-01-14'
    request: >-
      For our penguin survey, get me last month's daily sea-ice concentration in the Weddell Sea.
    rationale: Asked in January, last month is December of the year before.
    resources:
      - name: sea-ice concentration
        synonyms: [sea ice cover]
        role: the data asked for
        theme: [oceans, climatologyMeteorologyAtmosphere]
        area_of_interest: Weddell Sea
        time_coverage: 2025-12
        data_type: raster
        temporal_resolution: daily or finer
      - name: sea boundary
        synonyms: [study area boundary]
        optional: true
        role: clips the grid
      - name: coastline
        synonyms: [land mask]
        optional: true
        role: masks land and ice shelves

  - id: s5-d2
    criterion: S5
    difficulty: D2
    continent: South America
    domain: epidemiology
    date: '2025-10-20'
    request: >-
      Which communes of Santiago, Chile, breathed the most fine soot and smoke this past winter?
    rationale: >-
      Asked in October in the southern hemisphere, the past winter is the middle of the same year.
    resources:
      - name: fine particulate matter
        synonyms: [PM2.5 concentrations, air quality measurements, black carbon]
        role: the exposure to average
        theme: [environment, climatologyMeteorologyAtmosphere]
        area_of_interest: Santiago, Chile
        time_coverage: [2025-06/2025-08, 2025-06-21/2025-09-22, 2025-06/2025-09, 2025-05/2025-08]
        data_type: [raster, point, table]
      - name: commune boundaries
        synonyms: [communes, comunas, municipal boundaries]
        role: the units to rank
        theme: boundaries
        area_of_interest: Santiago, Chile
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: population
        synonyms: [residents, inhabitants, census counts]
        optional: true
        role: weights the exposure
      - name: monitoring stations
        synonyms: [monitor locations]
        optional: true
        role: place the measurements
      - name: study area boundary
        synonyms: [metropolitan boundary]
        optional: true
        role: selects the communes

  - id: s5-d3
    criterion: S5
    difficulty: D3
    continent: Africa
    domain: agriculture
    date: '2026-03-05'
    request: >-
      Which districts of Zambia are in meteorological drought right now? Judge the last three complete
      months against the standard climate normal now in force.
    rationale: >-
      Meteorological drought is a shortfall of rain. The months are December to February, and the normal
      is 1991 to 2020.
    resources:
      - name: recent rainfall
        synonyms: [rainfall]
        role: the last three months' total
        theme: climatologyMeteorologyAtmosphere
        area_of_interest: Zambia
        time_coverage: 2025-12/2026-02
        data_type: [raster, point, table]
      - name: rainfall normal
        synonyms: [rainfall climatology, historical rainfall, rainfall]
        role: the baseline
        theme: climatologyMeteorologyAtmosphere
        area_of_interest: Zambia
        time_coverage: 1991/2020
        data_type: [raster, point, table]
      - name: district boundaries
        synonyms: [districts, administrative boundaries]
        role: the units to report on
        theme: boundaries
        area_of_interest: Zambia
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: country boundary
        synonyms: [national boundary]
        optional: true
        role: clips the other data
      - name: evapotranspiration
        synonyms: [temperature]
        optional: true
        role: extends the index to water balance

  - id: s6-d1
    criterion: S6
    difficulty: D1
    continent: Europe
    domain: transport
    date: '2026-02-23'
    request: >-
      I need the speed limits and the number of lanes across Oslo, as a GeoPackage in EPSG:25832.
    rationale: Both are properties of one dataset, the roads, and not two datasets.
    resources:
      - name: road network
        synonyms: [street centrelines, road segments, road speed limits]
        role: carries both properties
        theme: transportation
        area_of_interest: Oslo, Norway
        data_type: line
        other_attributes_include: [[speed limit, maxspeed], lanes]
        sensor_or_spectrum_or_bands: not_applicable
        spatial_reference: EPSG:25832
        format: GeoPackage
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data

  - id: s6-d2
    criterion: S6
    difficulty: D2
    continent: Oceania
    domain: disaster risk
    date: '2026-04-21'
    request: >-
      For an earthquake retrofit programme, rank the suburbs of Wellington, New Zealand, by how much of
      their stock is both pre-1976 and over three storeys.
    rationale: Age and storeys are named, but the buildings that have them are not.
    resources:
      - name: buildings
        synonyms: [building footprints, building inventory, building register, property records]
        role: the features to filter and count
        theme: [structure, planningCadastre]
        area_of_interest: Wellington, New Zealand
        data_type: [polygon, point, table]
        other_attributes_include: [[year built, construction year, construction date, age, '1976'],
          [storeys, floors, levels, height]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: suburb boundaries
        synonyms: [suburbs, localities, neighbourhoods]
        role: the units to count in
        theme: boundaries
        area_of_interest: Wellington, New Zealand
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: city boundary
        synonyms: [study area boundary]
        optional: true
        role: clips the other data

  - id: s6-d3
    criterion: S6
    difficulty: D3
    continent: Europe
    domain: energy
    date: '2026-06-02'
    request: >-
      Work out the pitch, orientation and shading of every roof in Seville, and from them the kilowatt-hours
      a year that panels on each could yield.
    rationale: >-
      Pitch, orientation and shading are all properties of one surface model. A bare-earth model has
      no roofs.
    resources:
      - name: digital surface model
        synonyms: [lidar point cloud, 3D city model, 3D building model]
        role: gives pitch, orientation and shading
        theme: [elevation, structure]
        area_of_interest: Seville, Spain
        data_type: [raster, point cloud, polygon]
      - name: buildings
        synonyms: [building footprints, roof outlines]
        role: the units to report on
        theme: structure
        area_of_interest: Seville, Spain
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: solar irradiance
        synonyms: [solar radiation, insolation, solar resource, typical meteorological year]
        role: the energy that arrives
        theme: climatologyMeteorologyAtmosphere
        area_of_interest: Seville, Spain
        data_type: [raster, point, table]
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: air temperature
        synonyms: [temperature, weather]
        optional: true
        role: corrects the panels' efficiency
      - name: panel specifications
        synonyms: [system parameters, module efficiency]
        optional: true
        role: turn sunlight into output

  - id: s7-d1
    criterion: S7
    difficulty: D1
    continent: Africa
    domain: ecology
    date: '2026-01-27'
    request: Which railways cut through Tanzania's national parks, and which only skirt them?
    rationale: >-
      Cutting through is intersection and skirting is nearness, so the parks must be outlines and not
      points.
    resources:
      - name: railways
        synonyms: [rail network, railway lines]
        role: the features to classify
        theme: transportation
        area_of_interest: Tanzania
        data_type: line
        sensor_or_spectrum_or_bands: not_applicable
      - name: national parks
        synonyms: [protected areas]
        role: the areas crossed or passed
        theme: [environment, boundaries]
        area_of_interest: Tanzania
        data_type: polygon
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, country boundary, national boundary]
        optional: true
        role: clips the other data

  - id: s7-d2
    criterion: S7
    difficulty: D2
    continent: Europe
    domain: energy
    date: '2026-03-17'
    request: >-
      Which homes in Argyll and Bute will look out on wind turbines that have consent but are not yet
      built?
    rationale: >-
      Looking out on something is a line of sight, which needs the ground between and the height of
      the target.
    resources:
      - name: homes
        synonyms: [residential buildings, dwellings, residential addresses, buildings, address points]
        role: the observers
        theme: [structure, location]
        area_of_interest: ['Argyll and Bute, Scotland, United Kingdom', 'Argyll, Scotland, United Kingdom']
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: wind turbines
        synonyms: [wind farms]
        role: the targets
        theme: [utilitiesCommunication, structure, planningCadastre]
        area_of_interest: ['Argyll and Bute, Scotland, United Kingdom', 'Argyll, Scotland, United Kingdom']
        time_coverage: current
        data_type: [point, polygon]
        other_attributes_include: [height, [status, consented, consent, approved]]
        sensor_or_spectrum_or_bands: not_applicable
      - name: digital elevation model
        synonyms: [terrain model, surface model]
        role: blocks or opens each line of sight
        theme: elevation
        area_of_interest: ['Argyll and Bute, Scotland, United Kingdom', 'Argyll, Scotland, United Kingdom']
        data_type: [raster, point cloud]
      - name: study area boundary
        synonyms: [administrative boundary, council boundary]
        optional: true
        role: clips the other data
      - name: woodland
        synonyms: [forest cover, land cover, canopy height]
        optional: true
        role: screens some views

  - id: s7-d3
    criterion: S7
    difficulty: D3
    continent: Africa
    domain: epidemiology
    date: '2026-05-19'
    request: >-
      After the cholera outbreak we must decide which of Lusaka's wells to close. Which ones do pit
      latrines seep into quickly enough for the bacteria to arrive alive?
    rationale: >-
      Seeping into means lying up the groundwater gradient within a travel time, which takes water levels
      and the ground's conductivity.
    resources:
      - name: wells
        synonyms: [boreholes, water points]
        role: the features to select
        theme: [utilitiesCommunication, inlandWaters, structure]
        area_of_interest: Lusaka, Zambia
        data_type: point
        sensor_or_spectrum_or_bands: not_applicable
      - name: pit latrines
        synonyms: [on-site sanitation, sanitation facilities]
        role: the sources
        theme: [utilitiesCommunication, health, structure]
        area_of_interest: Lusaka, Zambia
        data_type: [point, polygon, raster]
      - name: groundwater levels
        synonyms: [water table, hydraulic head, groundwater flow, piezometric surface]
        role: gives the direction and gradient of flow
        theme: [inlandWaters, geoscientificInformation]
        area_of_interest: Lusaka, Zambia
        data_type: [raster, point, line, table]
      - name: aquifer properties
        synonyms: [hydrogeology, geology, hydraulic conductivity]
        role: gives the speed of flow
        theme: [geoscientificInformation, inlandWaters]
        area_of_interest: Lusaka, Zambia
        data_type: [polygon, raster, point]
        other_attributes_include: [[conductivity, permeability, transmissivity]]
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: soil properties
        synonyms: [soil map]
        optional: true
        role: slows seepage above the water table
      - name: digital elevation model
        synonyms: [terrain model, topography, slope]
        optional: true
        role: turns depths into heads
      - name: rainfall
        synonyms: [recharge]
        optional: true
        role: drives the seepage
      - name: water quality tests
        optional: true
        role: check the result
      - name: cholera cases
        optional: true
        role: check the result
      - name: bacterial survival
        synonyms: [pathogen decay rates]
        optional: true
        role: set the travel time
      - name: karst features
        synonyms: [fractures, faults]
        optional: true
        role: are fast paths
      - name: pumping rates
        synonyms: [abstraction]
        optional: true
        role: widen a well's capture zone

  - id: s8-d1
    criterion: S8
    difficulty: D1
    continent: Oceania
    domain: ecology
    date: '2026-02-10'
    request: I need to know where Fiji's mangroves were in 2020, on a grid of 30 m or finer.
    rationale: >-
      A forest or wetland layer is too broad, and a layer of one species or of protected stands too
      narrow.
    resources:
      - name: mangrove extent
        synonyms: [mangroves, mangrove forest, mangrove cover]
        role: the data asked for
        theme: [biota, environment, imageryBaseMapsEarthCover]
        area_of_interest: Fiji
        time_coverage: within 2020
        data_type: raster
        spatial_resolution_or_scale: 30 m or finer
      - name: study area boundary
        synonyms: [administrative boundary, country boundary, national boundary]
        optional: true
        role: clips the other data
      - name: coastline
        synonyms: [shoreline]
        optional: true
        role: gives context

  - id: s8-d2
    criterion: S8
    difficulty: D2
    continent: North America
    domain: planning
    date: '2026-04-28'
    request: >-
      Which of Detroit's census tracts have their centre more than a mile, in a straight line, from
      anywhere to do a full weekly food shop, fresh fruit and vegetables included?
    rationale: >-
      All shops or all food outlets would be too broad, and farmers' markets too narrow: the concept
      is the supermarket.
    resources:
      - name: supermarkets
        synonyms: [grocery stores, full-service grocers]
        role: the features to measure distance to
        theme: [economy, structure]
        area_of_interest: Detroit, Michigan, United States
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: census tracts
        synonyms: [tract boundaries, tract centroids]
        role: the units to select
        theme: boundaries
        area_of_interest: Detroit, Michigan, United States
        data_type: [polygon, point]
        sensor_or_spectrum_or_bands: not_applicable
      - name: city boundary
        synonyms: [city limits]
        optional: true
        role: selects the tracts

  - id: s8-d3
    criterion: S8
    difficulty: D3
    continent: Africa
    domain: epidemiology
    date: '2026-06-09'
    request: >-
      If a traveller brought yellow fever into Angola's towns, where could it keep spreading from person
      to person through mosquito bites? Leave the forest cycle aside.
    rationale: >-
      Urban spread needs one species, Aedes aegypti, and enough people without immunity. Mosquitoes
      in general and primates are out of scope.
    resources:
      - name: Aedes aegypti distribution
        synonyms: [Aedes aegypti suitability, Aedes aegypti occurrence, Aedes aegypti abundance]
        role: shows where the urban vector lives
        theme: [biota, health]
        area_of_interest: Angola
        data_type: [raster, point, polygon]
      - name: yellow fever vaccination coverage
        synonyms: [vaccination coverage, population immunity]
        role: gives the share of people who can be infected
        theme: health
        area_of_interest: Angola
        data_type: [raster, polygon, table]
      - name: population density
        synonyms: [population]
        role: shows where there are enough hosts
        theme: society
        area_of_interest: Angola
        data_type: [raster, polygon, table, point]
      - name: study area boundary
        synonyms: [administrative boundary, country boundary, national boundary]
        optional: true
        role: clips the other data
      - name: air temperature
        synonyms: [temperature, climate]
        optional: true
        role: sets the speed of incubation
      - name: rainfall
        optional: true
        role: drives breeding
      - name: urban areas
        synonyms: [settlements, towns, built-up area]
        optional: true
        role: limit the map to towns
      - name: yellow fever cases
        synonyms: [past outbreaks]
        optional: true
        role: add natural immunity
      - name: human mobility
        synonyms: [travel flows, road network]
        optional: true
        role: carry it between towns

  - id: s9-d1
    criterion: S9
    difficulty: D1
    continent: North America
    domain: transport
    date: '2026-01-06'
    request: I need the bus stops of Portland, the one on Casco Bay, as GeoJSON.
    rationale: The bay places it in Maine. The bare name would find the larger city in Oregon.
    resources:
      - name: bus stops
        synonyms: [transit stops]
        role: the data asked for
        theme: transportation
        area_of_interest: Portland, Maine, United States
        data_type: point
        sensor_or_spectrum_or_bands: not_applicable
        format: GeoJSON
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data

  - id: s9-d2
    criterion: S9
    difficulty: D2
    continent: Europe
    domain: planning
    date: '2026-03-24'
    request: >-
      At the 2011 census, how many people worked in London's Square Mile for each person who slept there?
    rationale: >-
      The Square Mile is the City of London, one small district. London or Greater London gives a wholly
      different ratio.
    resources:
      - name: workplace population
        synonyms: [workday population, workers, employment, jobs]
        role: the numerator
        theme: [society, economy]
        area_of_interest: City of London, England, United Kingdom
        time_coverage: within 2011
        data_type: [table, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: resident population
        synonyms: [residents, residential population]
        role: the denominator
        theme: society
        area_of_interest: City of London, England, United Kingdom
        time_coverage: within 2011
        data_type: [table, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, local authority boundary, city boundary]
        optional: true
        role: clips the other data

  - id: s9-d3
    criterion: S9
    difficulty: D3
    continent: Asia
    domain: disaster risk
    date: '2026-05-26'
    request: >-
      Which of today's buildings in Tripoli, between El Mina and the mouth of the Abu Ali, would a 100-year
      coastal flood reach in 2100? There is no flood map, and a simple bathtub model will do.
    rationale: >-
      El Mina and the Abu Ali are in Lebanon, not Libya. A bathtub model compares the ground with a
      storm level plus the rise of the sea.
    resources:
      - name: digital elevation model
        synonyms: [terrain model, topography]
        role: the ground to flood
        theme: elevation
        area_of_interest: Tripoli, Lebanon
        data_type: [raster, point cloud]
      - name: extreme sea levels
        synonyms: [storm surge, storm tide, extreme water levels, tide gauge records]
        role: the 100-year water level
        theme: oceans
        area_of_interest: ['Tripoli, Lebanon', Lebanon, Eastern Mediterranean]
        data_type: [point, table, raster, line]
      - name: sea-level rise projections
        synonyms: [sea level rise, projected sea level]
        role: raises that level to 2100
        theme: [oceans, climatologyMeteorologyAtmosphere]
        area_of_interest: ['Tripoli, Lebanon', Lebanon, Eastern Mediterranean]
        time_coverage: ['2100', within 2080/2110, 2020/2100, 2026/2100]
        data_type: [point, table, raster]
      - name: buildings
        synonyms: [building footprints]
        role: the features to select
        theme: structure
        area_of_interest: Tripoli, Lebanon
        time_coverage: current
        data_type: [point, polygon]
        sensor_or_spectrum_or_bands: not_applicable
      - name: study area boundary
        synonyms: [administrative boundary, city boundary, municipal boundary, city limits]
        optional: true
        role: clips the other data
      - name: coastline
        synonyms: [shoreline]
        optional: true
        role: is where the water enters
      - name: land subsidence
        synonyms: [vertical land motion]
        optional: true
        role: adds to the rise
      - name: sea walls
        synonyms: [coastal defences]
        optional: true
        role: hold water back
      - name: vertical datum
        synonyms: [geoid]
        optional: true
        role: puts land and sea on one level
      - name: river network
        synonyms: [watercourses, hydrography, drainage network]
        optional: true
        role: locates the river's mouth
