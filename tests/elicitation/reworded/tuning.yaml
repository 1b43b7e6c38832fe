# Model-written answers and model-labelled verdicts. The judge's rules may be tuned on this part.
# A resource is `name | role | label`; the label is the required resource that it stands for, optional or extra.
resources:
  r1-d1:
    - Primary school locations | candidate sites to test | primary schools
    - Road centrelines (classified) | identify major roads and buffer them | major roads
    - Nairobi County boundary | limit the analysis | optional
    - 200 m road buffer | select the schools | extra
  r1-d2:
    - Village locations | places to be tested | villages
    - Coastal dyke and polder boundaries | protected area | coastal embankments
    - Multipurpose cyclone shelter points | distance origin | cyclone shelters
    - Cyclone tracks | hazard history | extra
  r2-d1:
    - Very high resolution optical image (before event) | pre-event view | pre-earthquake satellite imagery
    - Very high resolution optical image (after event) | post-event view | post-earthquake satellite imagery
    - Earthquake epicentres | context | extra
  r2-d3:
    - Weekly reported dengue case counts | response variable | dengue cases
    - Precipitation time series | predictor | rainfall
    - Relative humidity | predictor | extra
    - Sea surface temperature | predictor | extra
  r3-d1:
    - Bogotá bicycle lane network | measure length | cycle lanes of Bogotá
    - Buenos Aires bike lanes | measure length | cycle lanes of Buenos Aires
    - Bike share stations | context | extra
  r3-d3:
    - Built-up surface 2010 | land consumption | built-up area in 2010
    - Built-up surface 2020 | land consumption | built-up area in 2020
    - Population grid 2010 | growth rate | population in 2010
    - Population estimates 2020 | growth rate | population in 2020
    - Addis Ababa city limits | extent | optional
  r4-d1:
    - Traffic collision reports | events | traffic crashes
    - Chicago community area polygons | aggregation units | community areas
    - Traffic volume counts | exposure | extra
  r4-d2:
    - Flood inundation map | water in October 2011 | flood extent
    - Rice paddy mask | cropped land | rice fields
    - Historical first-level administrative units | provinces as of 2011 | province boundaries
    - Rice yield statistics | production | extra
  r5-d1:
    - Dairy farm parcels | first filter | dairy farms
    - River centrelines with flow direction | trace downstream | river network
    - Lake polygons | receiving waters | lakes
    - Camping grounds | final selection | campsites
    - Lake water quality | context | extra
  r5-d2:
    - 1% annual chance flood zone | hazard | 100-year floodplain
    - Electric substation locations | exposed assets | electrical substations
    - Substation supply territories | who is served by which | substation service areas
    - Skilled nursing facility locations | affected sites | nursing homes
    - Hospitals | affected sites | extra
  r6-d2:
    - Confirmed malaria cases by facility | numerator | malaria cases
    - Clinic catchment polygons | reporting units | clinic catchments
    - High-resolution population raster | denominator | gridded population
    - Health facility locations | join key | optional
  r7-d1:
    - Fire station points | origins | fire stations
    - Routable street graph | routing | road network
    - Six-minute drive-time polygons | coverage | extra
    - Fire hydrants | water supply | extra
  r7-d3:
    - Hydrographic network | migration routes | river network
    - Inventory of obstacles to flow | candidate works | river barriers
    - Potential salmon spawning areas | benefit | spawning habitat
    - Loire watershed outline | extent | optional
  s1-d1:
    - Community pharmacy locations | requested layer | pharmacies
    - GP surgery locations | requested layer | general practices
    - Chemical plants | requested layer | extra
  s1-d3:
    - Topsoil salinity map | present damage | soil salinity
    - Depth to groundwater | risk | water table depth
    - Farm field polygons | units | agricultural fields
    - Snow cover | white land | extra
    - Irrigation canal network | seepage | optional
  s2-d1:
    - Lignite-fired power station locations | mapped features | power plants
    - Plant species distribution | mapped features | extra
    - Lignite mines | fuel source | extra
  s2-d3:
    - Forest stand inventory with canopy base height | ladder fuels | forest stands
    - Surface fuel loading | litter | surface fuels
    - August extreme weather observations | fire conditions | fire weather
    - Slope and aspect | terrain effect | digital elevation model
    - Street litter bins | litter | extra
  s3-d3:
    - Daily precipitation records | R factor | rainfall
    - Soil texture and organic carbon | K factor | soil properties
    - DEM | LS factor | digital elevation model
    - NDVI composites | C factor | vegetation index
    - Conservation practice map | P factor | extra
  s4-d2:
    - Tube well arsenic test results | contaminated wells | well arsenic tests
    - Population count grid | exposure | gridded population
    - Half-mile well buffers | exposure zone | extra
  s5-d3:
    - Monthly precipitation for the last three months | current conditions | recent rainfall
    - 1991-2020 precipitation climatology | baseline | rainfall normal
    - Admin level 2 boundaries | districts to report on | district boundaries
    - Soil moisture | drought | extra
  s6-d2:
    - Building stock with age and storeys | what is counted | buildings
    - Suburb polygons | ranking units | suburb boundaries
    - Active fault lines | hazard | extra
  s7-d2:
    - Dwelling locations | viewpoints | homes
    - Consented wind turbine positions | targets | wind turbines
    - Digital terrain model | line of sight | digital elevation model
    - Wind speed | resource | extra
    - Turbine viewshed | visibility | extra
  s8-d2:
    - Full-service grocery store locations | destinations | supermarkets
    - Census tract polygons | units | census tracts
    - Convenience stores | destinations | extra
    - Road network | distance | extra
  s9-d2:
    - Census workplace population counts | workers | workplace population
    - Census usual resident population | sleepers | resident population
    - City of London boundary | extent | optional
    - Hotel beds | sleepers | extra

# An attribute is `item | resource | field | value | label`.
attributes:
  - r1-d1 | primary schools | area_of_interest | Nairobi County, Kenya | correct
  - r1-d1 | primary schools | area_of_interest | Nairobi | correct
  - r1-d1 | primary schools | area_of_interest | Kenya | wrong
  - r1-d1 | primary schools | area_of_interest | Kibera, Nairobi, Kenya | wrong
  - r1-d1 | primary schools | data_type | Vector (points) | correct
  - r1-d1 | primary schools | data_type | raster | wrong
  - r1-d1 | major roads | theme | Transport | correct
  - r1-d1 | major roads | data_type | vector polyline | correct
  - r1-d3 | land cover | time_coverage | most recent available | correct
  - r1-d3 | land cover | time_coverage | 2008 | wrong
  - r1-d3 | river network | other_attributes_include | channel_width_m | correct
  - r2-d1 | pre-earthquake satellite imagery | time_coverage | 7 January to 5 February 2023 | correct
  - r2-d1 | pre-earthquake satellite imagery | time_coverage | 2023 | wrong
  - r2-d1 | pre-earthquake satellite imagery | area_of_interest | Antakya, Hatay Province, Turkey | correct
  - r2-d1 | pre-earthquake satellite imagery | spatial_resolution_or_scale | ≤ 1 metre | correct
  - r2-d1 | pre-earthquake satellite imagery | spatial_resolution_or_scale | 10 m | wrong
  - r2-d2 | nitrogen dioxide measurements in 2020 | time_coverage | March 14 – June 21, 2020 | correct
  - r2-d2 | nitrogen dioxide measurements in 2020 | time_coverage | 2020-03-14 to 2020-05-09 | wrong
  - r2-d2 | nitrogen dioxide measurements in 2020 | temporal_resolution | hourly | correct
  - r2-d2 | nitrogen dioxide measurements in 2020 | temporal_resolution | monthly means | wrong
  - r2-d3 | rainfall | time_coverage | Oct 2017 - Dec 2022 | correct
  - r2-d3 | rainfall | time_coverage | 2018-2022 | wrong
  - r3-d1 | cycle lanes of Bogotá | area_of_interest | Bogota D.C., Colombia | correct
  - r4-d1 | traffic crashes | area_of_interest | Chicago, IL, USA | correct
  - r4-d1 | traffic crashes | time_coverage | 01/01/2024 - 12/31/2024 | correct
  - r4-d3 | forest loss | area_of_interest | DR Congo | correct
  - r4-d3 | forest loss | area_of_interest | Republic of the Congo | wrong
  - r7-d1 | road network | other_attributes_include | speed limits; one-way restrictions | correct
  - r7-d1 | road network | other_attributes_include | speed limits; street names | wrong
  - r7-d3 | river network | area_of_interest | Loire River basin (France) | correct
  - s1-d2 | burnt area | time_coverage | 2019–20 fire season | correct
  - s1-d2 | burnt area | area_of_interest | Greater Blue Mountains, NSW | correct
  - s3-d1 | digital elevation model | spatial_reference | WGS84 UTM Zone 35 South | correct
  - s3-d1 | digital elevation model | spatial_reference | EPSG:32635 | wrong
  - s3-d1 | digital elevation model | format | COG | correct
  - s3-d1 | digital elevation model | format | GeoTIFF | wrong
  - s3-d1 | digital elevation model | spatial_resolution_or_scale | 1 arc-second | correct
  - s4-d1 | digital terrain model | spatial_resolution_or_scale | 0.91 m or better | correct
  - s4-d1 | digital terrain model | spatial_resolution_or_scale | 3 m | wrong
  - s4-d1 | land parcels | other_attributes_include | area > 2.02 ha | correct
  - s4-d1 | land parcels | other_attributes_include | area > 5 ha | wrong
  - s4-d2 | well arsenic tests | other_attributes_include | arsenic > 0.01 mg/L | correct
  - s4-d2 | gridded population | spatial_resolution_or_scale | 1 hectare cells | correct
  - s5-d1 | sea-ice concentration | time_coverage | December 2025 | correct
  - s5-d1 | sea-ice concentration | time_coverage | 2026-12 | wrong
  - s5-d2 | fine particulate matter | time_coverage | December 2024 to February 2025 | wrong
  - s6-d1 | road network | spatial_reference | ETRS89 / UTM zone 32N | correct
  - s6-d1 | road network | format | GPKG | correct
  - s6-d3 | buildings | area_of_interest | Sevilla, España | correct
  - s9-d1 | bus stops | area_of_interest | Portland, ME | correct
  - s9-d1 | bus stops | area_of_interest | Portland, USA | wrong
  - s9-d1 | bus stops | area_of_interest | Portland, Oregon, United States | wrong
  - s9-d2 | resident population | area_of_interest | Greater London, UK | wrong
  - s9-d2 | resident population | area_of_interest | City of London (the Square Mile) | correct
  - s9-d3 | buildings | area_of_interest | Tripoli, Libya | wrong
  - s9-d3 | buildings | area_of_interest | Tripoli, North Governorate, Lebanon | correct
