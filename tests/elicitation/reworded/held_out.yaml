# Model-written answers and model-labelled verdicts, in the format of tuning.yaml.
# Written after the judge's rules and the synonyms were fixed. Never change either to suit this part.
resources:
  r1-d1:
    - Register of public and private primary schools | features tested for proximity | primary schools
    - Main road centre lines | source of the 200 m zone | major roads
    - School enrolment zones | demand | extra
  r1-d2:
    - Hamlets and villages | settlements screened | villages
    - Polder ring levees | limit of protection | coastal embankments
    - Designated storm shelters | nearest refuge | cyclone shelters
    - Storm surge depth | hazard | extra
  r1-d3:
    - Cadastral limits of rural estates | units of compliance | rural properties
    - Mapped watercourses and their widths | strips are drawn from them | river network
    - Remaining natural vegetation | presence inside strips | land cover
    - Deforestation fines | enforcement | extra
  r2-d1:
    - Sub-metre optical imagery, pre-quake | before | pre-earthquake satellite imagery
    - Sub-metre optical imagery, post-quake | after | post-earthquake satellite imagery
    - Radar interferogram | ground motion | extra
  r2-d2:
    - Ground-level nitrogen dioxide during the state of alarm, 2020 | period of interest | nitrogen dioxide measurements in 2020
    - Ground-level nitrogen dioxide for the same dates of 2019 | comparison | nitrogen dioxide measurements in 2019
    - Traffic counts | cause | extra
  r2-d3:
    - Confirmed dengue fever cases per week | modelled outcome | dengue cases
    - Gridded precipitation product | lagged covariate | rainfall
    - Ambient temperature records | lagged covariate | air temperature
    - Wind speed | lagged covariate | extra
  r3-d1:
    - Bicycle infrastructure, Bogotá | length in the first city | cycle lanes of Bogotá
    - Protected bike paths, Buenos Aires | length in the second city | cycle lanes of Buenos Aires
    - Cyclist counts | use | extra
  r3-d2:
    - Public green spaces in Auckland | parkland area | public parks of Auckland
    - Open space inventory for Brisbane | parkland area | public parks of Brisbane
    - Number of residents in Auckland | heads | population of Auckland
    - Number of residents in Brisbane | heads | population of Brisbane
    - Tree canopy | greenness | extra
  r3-d3:
    - Settlement footprint 2010 | built land at the start | built-up area in 2010
    - Settlement footprint 2020 | built land at the end | built-up area in 2020
    - Urban population 2010 | people at the start | population in 2010
    - Urban population 2020 | people at the end | population in 2020
    - Land consumption rate | indicator | extra
  r4-d1:
    - Police-reported road crashes | points to count | traffic crashes
    - Official community area outlines | polygons to count in | community areas
    - Community centres | places | extra
  r4-d2:
    - Satellite-derived flood footprint | area under water | flood extent
    - Paddy field map | rice area | rice fields
    - Pre-2025 province polygons | reporting | province boundaries
    - Aquaculture ponds | land use | extra
  r4-d3:
    - Yearly deforestation polygons | activity data | forest loss
    - Forest carbon density raster | spatial emission factor | above-ground biomass
    - First-order administrative divisions | provinces | province boundaries
    - Logging concessions | drivers | extra
  r5-d1:
    - Dairy farm boundaries | first hop | dairy farms
    - Routed river lines | second hop | river network
    - Lake shorelines | distance source | lakes
    - Holiday parks and camp sites | last hop | campsites
    - Dairy factories | first hop | extra
  r5-d2:
    - Base flood extent (1% AEP) | inundation | 100-year floodplain
    - Transmission and distribution substations | exposed equipment | electrical substations
    - Electric distribution circuits | supply links | substation service areas
    - Elder care facilities | dependent sites | nursing homes
    - Backup generator permits | resilience | extra
  r5-d3:
    - Artisanal and small-scale gold mine areas | where mercury enters | gold mining sites
    - Drainage lines | downstream pathway | river network
    - Native community points | ranked units | communities
    - Per-capita fish consumption rates | plate | fish consumption
    - Mercury in fish tissue | contamination | extra
    - Oxbow lakes and wetlands | methylation | optional
  r6-d1:
    - Ward-level population table | counts | ward population
    - 2011 ward demarcation | shapes and parent codes | ward boundaries
    - Household income by ward | counts | extra
  r6-d2:
    - Facility-reported malaria counts | incidence numerator | malaria cases
    - Health centre catchment boundaries | reporting zones | clinic catchments
    - Modelled 100 m population density | incidence denominator | gridded population
    - Bed net coverage | prevention | extra
  r6-d3:
    - Census population by ward | mass to redistribute | ward population
    - Ward administrative units | source zones | ward boundaries
    - 3D building volumes | ancillary weight | buildings
    - Night-time lights | ancillary weight | extra
  r7-d1:
    - Fire service stations | start points | fire stations
    - Street segments with speeds and one-way flags | travel graph | road network
    - Fire incident records | demand | extra
  r7-d2:
    - GTFS feed | weekday services | public transport network
    - Sidewalk and path network | walking legs | walking network
    - Number of jobs per grid cell | opportunities | jobs
    - Centres of the city's districts | start points | district boundaries
    - Job seekers | demand | extra
  r7-d3:
    - Dendritic stream network | upstream routing | river network
    - Fish migration barriers | what could be removed | river barriers
    - Atlantic salmon spawning reaches | habitat gained | spawning habitat
    - Angling permits | pressure | extra
  s1-d1:
    - Dispensing chemists (pharmacies) | first layer | pharmacies
    - Primary care clinics | family doctors | general practices
    - Veterinary surgeries | second layer | extra
  s1-d2:
    - Recreational walking trails | bushwalks | walking tracks
    - Wildfire burn scars | Black Summer extent | burnt area
    - Bushfire-prone land | hazard | extra
  s1-d3:
    - Electrical conductivity of soils | salt now | soil salinity
    - Shallow groundwater table | salt next | water table depth
    - Cultivated land parcels | fields | agricultural fields
    - Cotton yield | damage | extra
    - Potential evapotranspiration | capillary pull | optional
  s2-d1:
    - Electricity generation facilities | lignite plants and capacity | power plants
    - Coal deposits | fuel | extra
  s2-d2:
    - Riverbank position 2015 | baseline | river bank lines in 2015
    - Riverbank position 2023 | retreat | river bank lines in 2023
    - Occupied building polygons | at risk | buildings
    - Bank financial statements | losses | extra
  s2-d3:
    - Stand-level forest attributes | crown base and density | forest stands
    - Dead surface fuel map | litter | surface fuels
    - Hourly wind, temperature and humidity | extreme afternoon | fire weather
    - DEM | lie of the land | digital elevation model
    - Timber harvest licences | tenure | extra
  s3-d1:
    - 30 m digital elevation data | first request | digital elevation model
    - Annual LULC raster | second request | land use and land cover
    - Hillshade | display | extra
  s3-d2:
    - Second-level admin boundaries (LGAs) | units | local government areas
    - Pentavalent third dose immunisation rate | DTP3 | DTP3 vaccination coverage
    - U5MR estimates | child deaths | under-five mortality rate
    - Neonatal mortality | child deaths | extra
  s3-d3:
    - Precipitation intensity | R | rainfall
    - Soil physical properties | K | soil properties
    - Terrain heights | LS | digital elevation model
    - Red and near-infrared imagery | NDVI for C | vegetation index
    - Soil moisture | K | extra
  s4-d1:
    - High-resolution DTM | requested grid | digital terrain model
    - Cadastral lots | requested outlines | land parcels
    - Zoning districts | land | extra
  s4-d2:
    - Groundwater arsenic sampling points | wells over the limit | well arsenic tests
    - Hectare-level population raster | people counted | gridded population
    - Arsenicosis cases | harm | extra
  s4-d3:
    - Downscaled hourly temperature fields | count chill hours | air temperature
    - Deciduous fruit orchard boundaries | apples | apple orchards
    - Land surface temperature | count chill hours | extra
  s5-d1:
    - Daily ice concentration grids | requested | sea-ice concentration
    - Iceberg positions | hazard | extra
  s5-d2:
    - Fine particle concentration surface | exposure | fine particulate matter
    - Commune administrative areas | ranking | commune boundaries
    - Wood stove ownership | source | extra
  s5-d3:
    - Three-month precipitation accumulation, 2025-26 | recent total | recent rainfall
    - Precipitation normals 1991–2020 | reference | rainfall normal
    - Zambian district limits | reporting | district boundaries
    - Reservoir levels | drought | extra
  s6-d1:
    - Attributed road centrelines | speed and lanes | road network
    - Traffic signs | limits | extra
  s6-d2:
    - Building age and height inventory | stock | buildings
    - Named suburb areas | ranking | suburb boundaries
    - Liquefaction susceptibility | hazard | extra
  s6-d3:
    - High-resolution DSM | slope, aspect and shadows | digital surface model
    - Cadastral building polygons | roofs | buildings
    - Long-term solar radiation series | input energy | solar irradiance
    - Installed solar panels | existing | extra
  s7-d1:
    - Railroad lines | tested lines | railways
    - Protected area polygons (national parks) | tested areas | national parks
    - Park entrance gates | access | extra
  s7-d2:
    - Domestic address points | viewers | homes
    - Planned turbine layout with tip heights | viewed | wind turbines
    - Terrain surface | obstruction | digital elevation model
    - House prices | impact | extra
  s7-d3:
    - Shallow well inventory | candidates for closing | wells
    - Household pit toilets | sources | pit latrines
    - Groundwater head contours | gradient | groundwater levels
    - Hydrogeological map | conductivity | aquifer properties
    - Piped water network | supply | extra
  s8-d1:
    - Mangrove habitat map | requested | mangrove extent
    - Coastal wetlands | requested | extra
  s8-d2:
    - Supermarkets and supercentres | full shop | supermarkets
    - 2020 census tract geometries | centres | census tracts
    - Liquor and corner stores | full shop | extra
    - Census blocks | centres | extra
  s8-d3:
    - Aedes aegypti presence probability | vector | Aedes aegypti distribution
    - Share of people vaccinated against yellow fever | immunity | yellow fever vaccination coverage
    - Population counts | hosts | population density
    - Aedes africanus range | vector | extra
    - Built-up extents | towns | optional
  s9-d1:
    - Public transit stop locations | requested | bus stops
    - Ferry terminals | requested | extra
  s9-d2:
    - Workers by place of work | numerator | workplace population
    - Usually resident persons | denominator | resident population
    - Office floor space | workers | extra
  s9-d3:
    - Lidar terrain model | land heights | digital elevation model
    - Storm surge return levels | 1-in-100 height | extreme sea levels
    - Regional SLR scenarios | rise by 2100 | sea-level rise projections
    - Existing buildings | assets | buildings
    - River flood depth | hazard | extra

attributes:
  - r1-d1 | major roads | area_of_interest | Nairobi City County | correct
  - r1-d1 | major roads | area_of_interest | Mombasa, Kenya | wrong
  - r1-d1 | primary schools | theme | Education | correct
  - r1-d1 | primary schools | theme | transportation | wrong
  - r1-d2 | villages | area_of_interest | Satkhira zila, south-west Bangladesh | correct
  - r1-d3 | land cover | time_coverage | present day | correct
  - r1-d3 | land cover | time_coverage | 1985–2015 | wrong
  - r1-d3 | river network | other_attributes_include | bankfull width in metres | correct
  - r2-d1 | pre-earthquake satellite imagery | time_coverage | Jan 7–Feb 5, 2023 | correct
  - r2-d1 | pre-earthquake satellite imagery | time_coverage | December 2022 | wrong
  - r2-d1 | pre-earthquake satellite imagery | spatial_resolution_or_scale | <=1m/pixel | correct
  - r2-d1 | pre-earthquake satellite imagery | spatial_resolution_or_scale | 1–3 m | wrong
  - r2-d1 | pre-earthquake satellite imagery | sensor_or_spectrum_or_bands | red, green and blue bands | correct
  - r2-d1 | pre-earthquake satellite imagery | sensor_or_spectrum_or_bands | thermal | wrong
  - r2-d2 | nitrogen dioxide measurements in 2020 | time_coverage | from 14 Mar until 21 Jun 2020 | correct
  - r2-d2 | nitrogen dioxide measurements in 2020 | time_coverage | 2020-10-25/2021-05-09 | wrong
  - r2-d2 | nitrogen dioxide measurements in 2020 | temporal_resolution | once per day | correct
  - r2-d3 | dengue cases | time_coverage | Jan 2018–Dec 2022 | correct
  - r2-d3 | dengue cases | temporal_resolution | monthly | wrong
  - r2-d3 | rainfall | temporal_resolution | daily, aggregated to weeks | correct
  - r3-d1 | cycle lanes of Bogotá | time_coverage | end of 2023 | correct
  - r3-d1 | cycle lanes of Bogotá | area_of_interest | Medellín, Colombia | wrong
  - r3-d2 | public parks of Brisbane | area_of_interest | Brisbane LGA, QLD | correct
  - r3-d2 | population of Auckland | time_coverage | 2018 census | wrong
  - r3-d3 | built-up area in 2020 | data_type | binary raster | correct
  - r3-d3 | built-up area in 2020 | time_coverage | 2010-2020 | wrong
  - r4-d1 | traffic crashes | time_coverage | January through December 2024 | correct
  - r4-d1 | traffic crashes | time_coverage | first half of 2024 | wrong
  - r4-d1 | traffic crashes | area_of_interest | City of Chicago, U.S. | correct
  - r4-d2 | flood extent | time_coverage | Oct. 2011 | correct
  - r4-d2 | flood extent | time_coverage | 2011 | wrong
  - r4-d3 | forest loss | time_coverage | 1 Jan 2016 - 31 Dec 2022 | correct
  - r4-d3 | province boundaries | area_of_interest | Congo-Kinshasa | correct
  - r4-d3 | province boundaries | area_of_interest | Congo Basin | wrong
  - r5-d1 | campsites | area_of_interest | Otago Region, South Island, NZ | correct
  - r5-d1 | campsites | area_of_interest | Dunedin, Otago, New Zealand | wrong
  - r5-d1 | river network | other_attributes_include | next downstream segment | correct
  - r5-d2 | electrical substations | theme | Energy infrastructure | correct
  - r5-d2 | electrical substations | area_of_interest | Houston, Texas | wrong
  - r6-d1 | ward boundaries | time_coverage | 2016 demarcation | wrong
  - r6-d1 | ward boundaries | other_attributes_include | ward number | wrong
  - r6-d2 | malaria cases | time_coverage | Q1–Q4 2023 | correct
  - r6-d2 | malaria cases | spatial_resolution_or_scale | per health centre | correct
  - r6-d2 | gridded population | data_type | census polygons | wrong
  - r6-d3 | buildings | other_attributes_include | gross floor area | correct
  - r7-d1 | road network | other_attributes_include | maxspeed; oneway | correct
  - r7-d1 | road network | other_attributes_include | road class; surface | wrong
  - r7-d2 | public transport network | other_attributes_include | weekday departure times | correct
  - r7-d3 | river barriers | area_of_interest | Bassin de la Loire | correct
  - r7-d3 | river barriers | area_of_interest | Seine basin, France | wrong
  - s1-d1 | pharmacies | data_type | geocoded points | correct
  - s1-d2 | burnt area | time_coverage | July 2019 to March 2020 | correct
  - s1-d2 | burnt area | time_coverage | 2013 | wrong
  - s1-d2 | walking tracks | area_of_interest | Blue Mountains, Jamaica | wrong
  - s2-d1 | power plants | area_of_interest | Polska | correct
  - s2-d1 | power plants | theme | biota | wrong
  - s2-d3 | surface fuels | area_of_interest | Kelowna and surroundings, BC | correct
  - s3-d1 | digital elevation model | spatial_reference | EPSG 32735 (WGS 84 / UTM 35S) | correct
  - s3-d1 | digital elevation model | spatial_reference | UTM 36S | wrong
  - s3-d1 | digital elevation model | spatial_resolution_or_scale | 12.5 m | correct
  - s3-d1 | digital elevation model | format | NetCDF | wrong
  - s3-d2 | DTP3 vaccination coverage | spatial_resolution_or_scale | ADM2 | correct
  - s3-d2 | DTP3 vaccination coverage | spatial_resolution_or_scale | national | wrong
  - s4-d1 | digital terrain model | spatial_resolution_or_scale | 36 inches maximum | correct
  - s4-d1 | digital terrain model | spatial_resolution_or_scale | 2 metres | wrong
  - s4-d1 | land parcels | other_attributes_include | acreage > 5 | correct
  - s4-d1 | land parcels | other_attributes_include | owner name | wrong
  - s4-d2 | well arsenic tests | other_attributes_include | concentration greater than 10 ug/l | correct
  - s4-d2 | gridded population | spatial_resolution_or_scale | 1 km grid | wrong
  - s4-d3 | air temperature | spatial_resolution_or_scale | no coarser than 1000 m | correct
  - s4-d3 | air temperature | temporal_resolution | 6-hourly | wrong
  - s4-d3 | air temperature | time_coverage | 2024-05-01 – 2024-08-31 | correct
  - s5-d1 | sea-ice concentration | time_coverage | 2025-12-01T00:00Z to 2025-12-31T23:59Z | correct
  - s5-d1 | sea-ice concentration | time_coverage | previous month | wrong
  - s5-d1 | sea-ice concentration | area_of_interest | Southern Ocean | wrong
  - s5-d2 | fine particulate matter | time_coverage | 21 June – 22 September 2025 | correct
  - s5-d2 | commune boundaries | area_of_interest | Gran Santiago, Chile | correct
  - s5-d3 | rainfall normal | time_coverage | WMO 1991-2020 baseline | correct
  - s5-d3 | recent rainfall | time_coverage | January to March 2026 | wrong
  - s6-d1 | road network | other_attributes_include | speed_limit; num_lanes | correct
  - s6-d1 | road network | format | ESRI Shapefile | wrong
  - s6-d2 | buildings | other_attributes_include | built before 1976; more than 3 storeys | correct
  - s6-d2 | buildings | other_attributes_include | construction material; storeys | wrong
  - s7-d2 | wind turbines | other_attributes_include | hub height; rotor diameter | wrong
  - s8-d1 | mangrove extent | area_of_interest | Republic of Fiji | correct
  - s8-d1 | mangrove extent | time_coverage | 1996 | wrong
  - s9-d1 | bus stops | area_of_interest | Portland, Maine (Casco Bay) | correct
  - s9-d1 | bus stops | area_of_interest | Portland metro area | wrong
  - s9-d2 | resident population | area_of_interest | City of London local authority, UK | correct
  - s9-d2 | resident population | area_of_interest | Inner London | wrong
  - s9-d3 | buildings | area_of_interest | Tripoli waterfront, Lebanon | correct
  - s9-d3 | buildings | area_of_interest | Tripoli, Greece | wrong
