# Model-written answers and model-labelled verdicts. The judge's rules may be tuned on this part.
# A resource is `name | role | label`; the label is the required resource that it stands for, optional or extra.
# A key is an item's id, then a letter for each answer to it.
resources:
  r1-d1 a:
    - Primary school locations | candidate sites to test | primary schools
    - Road centrelines (classified) | identify major roads and buffer them | major roads
    - Nairobi County boundary | limit the analysis | optional
    - 200 m road buffer | select the schools | extra
  r1-d2 a:
    - Village locations | places to be tested | villages
    - Coastal dyke and polder boundaries | protected area | coastal embankments
    - Multipurpose cyclone shelter points | distance origin | cyclone shelters
    - Cyclone tracks | hazard history | extra
  r2-d1 a:
    - Very high resolution optical image (before event) | pre-event view | pre-earthquake satellite imagery
    - Very high resolution optical image (after event) | post-event view | post-earthquake satellite imagery
    - Earthquake epicentres | context | extra
  r2-d3 a:
    - Weekly reported dengue case counts | response variable | dengue cases
    - Precipitation time series | predictor | rainfall
    - Relative humidity | predictor | extra
    - Sea surface temperature | predictor | extra
  r3-d1 a:
    - Bogotá bicycle lane network | measure length | cycle lanes of Bogotá
    - Buenos Aires bike lanes | measure length | cycle lanes of Buenos Aires
    - Bike share stations | context | extra
  r3-d3 a:
    - Built-up surface 2010 | land consumption | built-up area in 2010
    - Built-up surface 2020 | land consumption | built-up area in 2020
    - Population grid 2010 | growth rate | population in 2010
    - Population estimates 2020 | growth rate | population in 2020
    - Addis Ababa city limits | extent | optional
  r4-d1 a:
    - Traffic collision reports | events | traffic crashes
    - Chicago community area polygons | aggregation units | community areas
    - Traffic volume counts | exposure | extra
  r4-d2 a:
    - Flood inundation map | water in October 2011 | flood extent
    - Rice paddy mask | cropped land | rice fields
    - Historical first-level administrative units | provinces as of 2011 | province boundaries
    - Rice yield statistics | production | extra
  r5-d1 a:
    - Dairy farm parcels | first filter | dairy farms
    - River centrelines with flow direction | trace downstream | river network
    - Lake polygons | receiving waters | lakes
    - Camping grounds | final selection | campsites
    - Lake water quality | context | extra
  r5-d2 a:
    - 1% annual chance flood zone | hazard | 100-year floodplain
    - Electric substation locations | exposed assets | electrical substations
    - Substation supply territories | who is served by which | substation service areas
    - Skilled nursing facility locations | affected sites | nursing homes
    - Hospitals | affected sites | extra
  r6-d2 a:
    - Confirmed malaria cases by facility | numerator | malaria cases
    - Clinic catchment polygons | reporting units | clinic catchments
    - High-resolution population raster | denominator | gridded population
    - Health facility locations | join key | optional
  r7-d1 a:
    - Fire station points | origins | fire stations
    - Routable street graph | routing | road network
    - Six-minute drive-time polygons | coverage | extra
    - Fire hydrants | water supply | extra
  r7-d3 a:
    - Hydrographic network | migration routes | river network
    - Inventory of obstacles to flow | candidate works | river barriers
    - Potential salmon spawning areas | benefit | spawning habitat
    - Loire watershed outline | extent | optional
  s1-d1 a:
    - Community pharmacy locations | requested layer | pharmacies
    - GP surgery locations | requested layer | general practices
    - Chemical plants | requested layer | extra
  s1-d3 a:
    - Topsoil salinity map | present damage | soil salinity
    - Depth to groundwater | risk | water table depth
    - Farm field polygons | units | agricultural fields
    - Snow cover | white land | extra
    - Irrigation canal network | seepage | optional
  s2-d1 a:
    - Lignite-fired power station locations | mapped features | power plants
    - Plant species distribution | mapped features | extra
    - Lignite mines | fuel source | extra
  s2-d3 a:
    - Forest stand inventory with canopy base height | ladder fuels | forest stands
    - Surface fuel loading | litter | surface fuels
    - August extreme weather observations | fire conditions | fire weather
    - Slope and aspect | terrain effect | digital elevation model
    - Street litter bins | litter | extra
  s3-d3 a:
    - Daily precipitation records | R factor | rainfall
    - Soil texture and organic carbon | K factor | soil properties
    - DEM | LS factor | digital elevation model
    - NDVI composites | C factor | vegetation index
    - Conservation practice map | P factor | extra
  s4-d2 a:
    - Tube well arsenic test results | contaminated wells | well arsenic tests
    - Population count grid | exposure | gridded population
    - Half-mile well buffers | exposure zone | extra
  s5-d3 a:
    - Monthly precipitation for the last three months | current conditions | recent rainfall
    - 1991-2020 precipitation climatology | baseline | rainfall normal
    - Admin level 2 boundaries | districts to report on | district boundaries
    - Soil moisture | drought | extra
  s6-d2 a:
    - Building stock with age and storeys | what is counted | buildings
    - Suburb polygons | ranking units | suburb boundaries
    - Active fault lines | hazard | extra
  s7-d2 a:
    - Dwelling locations | viewpoints | homes
    - Consented wind turbine positions | targets | wind turbines
    - Digital terrain model | line of sight | digital elevation model
    - Wind speed | resource | extra
    - Turbine viewshed | visibility | extra
  s8-d2 a:
    - Full-service grocery store locations | destinations | supermarkets
    - Census tract polygons | units | census tracts
    - Convenience stores | destinations | extra
    - Road network | distance | extra
  s9-d2 a:
    - Census workplace population counts | workers | workplace population
    - Census usual resident population | sleepers | resident population
    - City of London boundary | extent | optional
    - Hotel beds | sleepers | extra
  r1-d1 b:
    - Elementary school sites | places where children cross | primary schools
    - Trunk and primary road links | proximity reference | major roads
    - Secondary schools | places where children cross | extra
    - Existing zebra crossings | avoid duplicates | optional
  r1-d2 b:
    - Rural settlement gazetteer | communities under assessment | villages
    - Embankment alignments | delimit defended land | coastal embankments
    - Cyclone refuges | safe buildings to measure from | cyclone shelters
    - Village population | people exposed | extra
  r1-d3 b:
    - Rural landholding polygons | who is responsible | rural properties
    - Streams and rivers with channel width | base for riparian strips | river network
    - Current native vegetation map | compliance test | land cover
    - Owner-declared riparian strips | protected strips | extra
  r2-d1 b:
    - Pre-event VHR satellite scene | undamaged state | pre-earthquake satellite imagery
    - Post-event VHR satellite scene | damaged state | post-earthquake satellite imagery
    - Building damage assessment | impact | extra
  r2-d2 b:
    - Station NO2 readings, lockdown 2020 | treatment period | nitrogen dioxide measurements in 2020
    - Station NO2 readings, spring 2019 | reference period | nitrogen dioxide measurements in 2019
    - Air monitoring site coordinates | locate the readings | optional
    - COVID-19 case counts | context | extra
  r2-d3 b:
    - Dengue notification time series | dependent variable | dengue cases
    - Weekly rainfall totals | standing water for larvae | rainfall
    - Mean 2 m air temperature | extrinsic incubation | air temperature
    - Mosquito trap counts | vector abundance | extra
  r3-d1 b:
    - Ciclorrutas of Bogotá | lengths to add up | cycle lanes of Bogotá
    - Bikeway network of Buenos Aires | lengths to add up | cycle lanes of Buenos Aires
    - Bus lanes | lengths to add up | extra
  r3-d2 b:
    - Auckland parks and reserves | green area | public parks of Auckland
    - Brisbane council park polygons | green area | public parks of Brisbane
    - Auckland estimated resident population | per-head divisor | population of Auckland
    - Brisbane estimated resident population | per-head divisor | population of Brisbane
    - Car parks | area | extra
  r3-d3 b:
    - Urbanised land, 2010 | start of land consumption | built-up area in 2010
    - Urbanised land, 2020 | end of land consumption | built-up area in 2020
    - City population total, 2010 | start of growth | population in 2010
    - City population total, 2020 | end of growth | population in 2020
    - Land prices | efficiency | extra
  r4-d1 b:
    - Motor vehicle crash incidents | counted events | traffic crashes
    - The 77 community areas | zones | community areas
    - Ward boundaries | zones | extra
  r4-d2 b:
    - Flood water mask for October 2011 | submerged land | flood extent
    - Rice-growing areas | exposed crop | rice fields
    - Provincial borders before the mergers | summary zones | province boundaries
    - Flood risk zones | hazard | extra
  r4-d3 b:
    - Annual forest cover loss | area cleared | forest loss
    - Aboveground woody biomass map | emission factor | above-ground biomass
    - Provinces of the DRC | summary zones | province boundaries
    - Soil organic carbon stock | emission factor | extra
  r5-d1 b:
    - Land used for dairying | select rivers | dairy farms
    - Directed stream network | follow the flow | river network
    - Lakes and reservoirs | end of the flow | lakes
    - Campground locations | result candidates | campsites
    - Sheep farms | select rivers | extra
  r5-d2 b:
    - Special flood hazard areas | the 100-year flood | 100-year floodplain
    - Power substations | what floods | electrical substations
    - Feeder circuit topology | which substation feeds which address | substation service areas
    - Licensed nursing home addresses | customers of interest | nursing homes
    - Power plants | supply | extra
  r5-d3 b:
    - Alluvial gold mining footprint | mercury release | gold mining sites
    - River reaches with flow direction | transport | river network
    - Indigenous and riverside community locations | ranked places | communities
    - Household fish intake survey | dose | fish consumption
    - Mercury in hair samples | exposure | extra
    - Sub-basin polygons | upstream area | optional
  r6-d1 b:
    - Census 2011 head counts by ward | mapped values | ward population
    - Electoral ward polygons 2011 | geometry with municipality code | ward boundaries
    - Ward election results | mapped values | extra
  r6-d2 b:
    - Routine malaria diagnoses per clinic | cases | malaria cases
    - Facility service areas | zones | clinic catchments
    - Fine-scale population surface | people at risk | gridded population
    - Malaria parasite prevalence | burden | extra
  r6-d3 b:
    - 2021 census totals per ward | control totals | ward population
    - Ward polygons | source zones | ward boundaries
    - Building outlines with number of floors | floor space weight | buildings
    - 100 m population grid | product | extra
  r7-d1 b:
    - Fire hall addresses | dispatch points | fire stations
    - Drivable street centrelines | routing graph | road network
    - Police stations | dispatch points | extra
    - Road closures | obstacles | extra
  r7-d2 b:
    - Bus, metro and train schedules | in-vehicle time | public transport network
    - Walkable street network | access and egress | walking network
    - Formal employment by location | destinations | jobs
    - Municipal district polygons | origins | district boundaries
    - Cycle network | access | extra
  r7-d3 b:
    - Connected river reaches | migration graph | river network
    - Dams and weirs with passability | works to choose from | river barriers
    - Gravel beds suitable for redds | spawning ground to be gained | spawning habitat
    - Salmon farms | stock | extra
  s1-d1 b:
    - Retail pharmacy premises | chemists | pharmacies
    - Family doctor surgeries | primary care | general practices
    - Dental practices | primary care | extra
  s1-d2 b:
    - Hiking track network | routes to test | walking tracks
    - 2019-20 bushfire footprint | burnt country | burnt area
    - Fire trails for vehicles | routes to test | extra
  s1-d3 b:
    - Soil salinisation survey | fields already affected | soil salinity
    - Observation well water levels | rising groundwater | water table depth
    - Irrigated field parcels | reporting units | agricultural fields
    - Collector-drain network | drainage | optional
    - Soil moisture | wetness | extra
  s2-d1 b:
    - Thermal generating units burning brown coal | mapped plants | power plants
    - Power transmission lines | context | extra
  s2-d2 b:
    - Paraná River edge in 2015 | earlier bank | river bank lines in 2015
    - Paraná River edge in 2023 | later bank | river bank lines in 2023
    - Residential and commercial structures | exposure | buildings
    - Bank branches | market share | extra
  s2-d3 b:
    - Vegetation resource inventory polygons | stand structure | forest stands
    - Forest floor fuel loads | litter | surface fuels
    - 90th percentile summer fire weather | bad afternoon | fire weather
    - Terrain slope raster | upslope spread | digital elevation model
    - Fire stations | response | extra
  s3-d1 b:
    - Elevation raster | DEM asked for | digital elevation model
    - Land use / land cover classification 2021 | LULC asked for | land use and land cover
    - Land surface temperature | LULC asked for | extra
  s3-d2 b:
    - LGA polygons | mapping units | local government areas
    - Third-dose diphtheria-tetanus-pertussis coverage | low coverage test | DTP3 vaccination coverage
    - Mortality among children under five | high mortality test | under-five mortality rate
    - Maternal mortality rate | high mortality test | extra
    - Measles vaccination coverage | low coverage test | extra
  s3-d3 b:
    - Sub-daily rain gauge series | erosivity | rainfall
    - Topsoil sand, silt, clay and carbon | erodibility | soil properties
    - Elevation model | slope length and steepness | digital elevation model
    - Normalised difference vegetation index | cover factor | vegetation index
    - Annual soil loss map | result | extra
  s4-d1 b:
    - Bare-earth lidar DEM | ground heights | digital terrain model
    - Tax parcel outlines | large lots | land parcels
    - Digital surface model | heights | extra
  s4-d2 b:
    - Arsenic levels in sampled wells | unsafe wells | well arsenic tests
    - 100 m population estimates | residents nearby | gridded population
    - Well fluoride tests | unsafe wells | extra
  s4-d3 b:
    - Hourly gridded near-surface temperature | chill accumulation | air temperature
    - Orchard blocks by fruit type | apple blocks | apple orchards
    - Vineyards | blocks | extra
  s5-d1 b:
    - Passive microwave sea ice concentration | requested grids | sea-ice concentration
    - Sea ice thickness | ice conditions | extra
    - Penguin colonies | survey sites | extra
  s5-d2 b:
    - Ambient PM2.5 monitoring data | winter exposure | fine particulate matter
    - Comuna limits | zones | commune boundaries
    - Ozone concentrations | exposure | extra
  s5-d3 b:
    - Observed rainfall, December to February | season under test | recent rainfall
    - Long-term mean rainfall | reference | rainfall normal
    - District polygons | zones | district boundaries
    - Vegetation health index | drought | extra
  s6-d1 b:
    - Road links with speed limit and lane count | requested data | road network
    - Speed cameras | limits | extra
  s6-d2 b:
    - Rating database of buildings | age and height filter | buildings
    - Suburb and locality outlines | ranked areas | suburb boundaries
    - Building consents | activity | extra
  s6-d3 b:
    - Airborne laser scan | roof geometry and shadows | digital surface model
    - Rooftop polygons | one row per roof | buildings
    - Global horizontal irradiation | sunlight | solar irradiance
    - Digital terrain model | slopes | extra
  s7-d1 b:
    - Rail track alignments | lines to test | railways
    - Gazetted national park limits | areas to test | national parks
    - Railway stations | stops | extra
  s7-d2 b:
    - Residential property points | observers | homes
    - Approved but unbuilt turbines | what is seen | wind turbines
    - Ground elevation grid | visibility | digital elevation model
    - Operational offshore wind farms | what is seen | extra
  s7-d3 b:
    - Drinking water wells and boreholes | receptors | wells
    - Latrine locations | contamination sources | pit latrines
    - Potentiometric surface | flow direction | groundwater levels
    - Aquifer permeability and porosity | travel time | aquifer properties
    - Sewer mains | contamination sources | extra
  s8-d1 b:
    - Mangrove distribution raster | requested map | mangrove extent
    - Forest cover | context | extra
    - Coral reef extent | context | extra
  s8-d2 b:
    - Large food retailers selling fresh produce | where to shop | supermarkets
    - Tract centre points | origins | census tracts
    - Farmers' markets | where to shop | extra
    - Restaurants and food outlets | where to eat | extra
  s8-d3 b:
    - Habitat suitability for Aedes aegypti | urban vector | Aedes aegypti distribution
    - Yellow fever immunisation rates | susceptible share | yellow fever vaccination coverage
    - Human population grid | hosts | population density
    - Non-human primate population | reservoir | extra
    - Anopheles distribution | vector | extra
  s9-d1 b:
    - Bus stop points | requested layer | bus stops
    - Bus routes | context | extra
  s9-d2 b:
    - Daytime working population | workers | workplace population
    - Night-time population | residents | resident population
    - Commuter rail entries | workers | extra
  s9-d3 b:
    - Coastal bare-earth topography | ground level | digital elevation model
    - 100-year still water level | flood height | extreme sea levels
    - Projected mean sea level rise for 2100 | added height | sea-level rise projections
    - Present-day building footprints | exposure | buildings
    - Coastal flood hazard map | flood extent | extra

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
  - r1-d2 | villages | area_of_interest | Satkhira District, Khulna Division, Bangladesh | correct
  - r1-d2 | villages | area_of_interest | Coastal Bangladesh | wrong
  - r1-d2 | cyclone shelters | theme | emergency facilities | correct
  - r1-d2 | coastal embankments | data_type | linear features | correct
  - r1-d3 | rural properties | area_of_interest | Municipality of Paragominas (PA), Brasil | correct
  - r1-d3 | rural properties | area_of_interest | Pará, Brazil | wrong
  - r1-d3 | land cover | time_coverage | 2025 or newer | correct
  - r1-d3 | river network | other_attributes_include | stream order; name | wrong
  - r2-d1 | post-earthquake satellite imagery | time_coverage | 2023-02-07 through 2023-03-08 | correct
  - r2-d1 | post-earthquake satellite imagery | time_coverage | within 30 days after 6 Feb 2023 | correct
  - r2-d1 | post-earthquake satellite imagery | time_coverage | March to April 2023 | wrong
  - r2-d1 | post-earthquake satellite imagery | sensor_or_spectrum_or_bands | true colour | correct
  - r2-d1 | post-earthquake satellite imagery | sensor_or_spectrum_or_bands | C-band SAR | wrong
  - r2-d1 | post-earthquake satellite imagery | spatial_resolution_or_scale | 30–50 cm GSD | correct
  - r2-d2 | nitrogen dioxide measurements in 2019 | time_coverage | 14/03/2019–21/06/2019 | correct
  - r2-d2 | nitrogen dioxide measurements in 2019 | time_coverage | 14 March 2021 to 21 June 2021 | wrong
  - r2-d2 | nitrogen dioxide measurements in 2019 | temporal_resolution | 24-hour averages | correct
  - r2-d3 | dengue cases | temporal_resolution | epidemiological week | correct
  - r2-d3 | dengue cases | temporal_resolution | fortnightly | wrong
  - r2-d3 | air temperature | time_coverage | 2017-10-01/2022-12-31 (includes lags) | correct
  - r2-d3 | air temperature | time_coverage | January 2018 to March 2023 | wrong
  - r3-d1 | cycle lanes of Buenos Aires | area_of_interest | Ciudad Autónoma de Buenos Aires, Argentina | correct
  - r3-d1 | cycle lanes of Buenos Aires | time_coverage | as of 31 Dec 2023 | correct
  - r3-d1 | cycle lanes of Buenos Aires | time_coverage | current | wrong
  - r3-d2 | population of Auckland | area_of_interest | Auckland, Aotearoa New Zealand | correct
  - r3-d2 | population of Brisbane | area_of_interest | Queensland, Australia | wrong
  - r3-d3 | population in 2010 | area_of_interest | Addis Abeba | correct
  - r3-d3 | population in 2010 | time_coverage | 2007 census | wrong
  - r4-d1 | traffic crashes | time_coverage | calendar year 2024 | correct
  - r4-d1 | traffic crashes | area_of_interest | Cook County, Illinois | wrong
  - r4-d1 | community areas | data_type | areal units | correct
  - r4-d2 | flood extent | area_of_interest | Vietnamese Mekong Delta | correct
  - r4-d2 | flood extent | area_of_interest | Red River Delta, Vietnam | wrong
  - r4-d2 | province boundaries | time_coverage | latest | wrong
  - r4-d3 | forest loss | time_coverage | 2016–22 | correct
  - r4-d3 | forest loss | time_coverage | 2001-2023 | wrong
  - r4-d3 | forest loss | area_of_interest | Democratic Republic of the Congo (DRC) | correct
  - r5-d1 | river network | other_attributes_include | from-node and to-node ids | correct
  - r5-d1 | lakes | data_type | point | wrong
  - r5-d2 | nursing homes | area_of_interest | Harris Co., TX | correct
  - r5-d2 | nursing homes | area_of_interest | Harris County, Georgia, USA | wrong
  - r5-d2 | nursing homes | theme | Healthcare | correct
  - r6-d1 | ward boundaries | other_attributes_include | ward id; local municipality code | correct
  - r6-d1 | ward population | spatial_resolution_or_scale | electoral wards | correct
  - r6-d1 | ward population | spatial_resolution_or_scale | municipality | wrong
  - r6-d2 | malaria cases | temporal_resolution | three-monthly | correct
  - r6-d2 | malaria cases | temporal_resolution | yearly total | wrong
  - r6-d2 | malaria cases | spatial_resolution_or_scale | district | wrong
  - r6-d3 | buildings | other_attributes_include | number of stories | correct
  - r7-d1 | road network | other_attributes_include | posted speed; permitted direction of travel | correct
  - r7-d2 | jobs | area_of_interest | Sao Paulo city, Brazil | correct
  - r7-d2 | jobs | area_of_interest | State of São Paulo, Brazil | wrong
  - s1-d1 | pharmacies | area_of_interest | Leeds, West Yorkshire, UK | correct
  - s1-d1 | pharmacies | area_of_interest | Leeds, Alabama | wrong
  - s1-d2 | burnt area | time_coverage | September 2019 – February 2020 | correct
  - s1-d2 | burnt area | time_coverage | February 2009 | wrong
  - s2-d1 | power plants | other_attributes_include | primary fuel = lignite; installed capacity (MW) | correct
  - s2-d1 | power plants | other_attributes_include | primary fuel; operator | wrong
  - s2-d1 | power plants | area_of_interest | Republic of Poland | correct
  - s2-d2 | buildings | time_coverage | 2015 | wrong
  - s3-d1 | land use and land cover | spatial_reference | UTM zone 35S on WGS 84 | correct
  - s3-d1 | land use and land cover | spatial_reference | WGS 84 | wrong
  - s3-d1 | land use and land cover | format | Cloud-optimised GeoTIFF (.tif) | correct
  - s3-d1 | digital elevation model | spatial_resolution_or_scale | 90 m | wrong
  - s3-d2 | under-five mortality rate | spatial_resolution_or_scale | 5 km grid | correct
  - s3-d2 | under-five mortality rate | spatial_resolution_or_scale | state level | wrong
  - s3-d3 | rainfall | area_of_interest | Yanan City, Shaanxi Province, PRC | correct
  - s4-d1 | digital terrain model | spatial_resolution_or_scale | at most three feet | correct
  - s4-d1 | digital terrain model | spatial_resolution_or_scale | 5 ft | wrong
  - s4-d1 | digital terrain model | format | ASCII grid | wrong
  - s4-d1 | land parcels | other_attributes_include | lot size over 217,800 sq ft | correct
  - s4-d2 | well arsenic tests | other_attributes_include | As exceeding 10 micrograms/litre | correct
  - s4-d2 | well arsenic tests | other_attributes_include | arsenic above 50 µg/L | wrong
  - s4-d2 | gridded population | spatial_resolution_or_scale | 100 m × 100 m or smaller | correct
  - s4-d3 | air temperature | spatial_resolution_or_scale | 1 km² cells | correct
  - s4-d3 | air temperature | spatial_resolution_or_scale | 0.1° | wrong
  - s4-d3 | air temperature | temporal_resolution | daily minimum and maximum | wrong
  - s4-d3 | air temperature | temporal_resolution | hourly (not daily extremes) | correct
  - s5-d1 | sea-ice concentration | time_coverage | 1–31 Dec 2025 | correct
  - s5-d1 | sea-ice concentration | time_coverage | January 2026 | wrong
  - s5-d2 | fine particulate matter | time_coverage | austral winter 2025 | correct
  - s5-d2 | fine particulate matter | time_coverage | June to August 2024 | wrong
  - s5-d2 | commune boundaries | area_of_interest | Santiago de Compostela | wrong
  - s5-d3 | rainfall normal | time_coverage | 1981–2010 | wrong
  - s5-d3 | recent rainfall | time_coverage | Dec 2025 – Feb 2026 | correct
  - s6-d1 | road network | spatial_reference | EPSG 25833 | wrong
  - s6-d1 | road network | format | OGC GeoPackage (.gpkg) | correct
  - s6-d2 | buildings | other_attributes_include | year of construction; floor count | correct
  - s7-d1 | national parks | data_type | centroid points | wrong
  - s7-d2 | wind turbines | other_attributes_include | blade tip height; planning permission granted | correct
  - s7-d2 | homes | area_of_interest | Argyll & Bute council area, Scotland | correct
  - s8-d1 | mangrove extent | area_of_interest | Fiji Islands | correct
  - s8-d1 | mangrove extent | area_of_interest | Viti Levu, Fiji | wrong
  - s9-d1 | bus stops | area_of_interest | Portland, Cumberland County, Maine | correct
  - s9-d1 | bus stops | area_of_interest | Portland, OR | wrong
  - s9-d2 | workplace population | area_of_interest | London, England | wrong
  - s9-d3 | digital elevation model | area_of_interest | Tripoli (Trablous), north Lebanon | correct
  - s9-d3 | sea-level rise projections | time_coverage | 2050 | wrong
