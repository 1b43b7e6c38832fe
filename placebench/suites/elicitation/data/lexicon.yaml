# The deterministic judge's English. It is general: what belongs to one request is among that item's synonyms.

# Each phrase on the right is read as the words on the left. Plurals need no entry.
same:
  '5': [five]
  above ground: [aboveground]
  above ground biomass: [agb]
  administrative: [admin]
  agricultural: [agriculture]
  area of interest: [aoi]
  boundary: [border, outline, perimeter]
  building: [built structure]
  built up: [builtup, urbanised, urbanized, developed land, artificial surface]
  burnt: [burned, burn]
  cadastre: [cadastral, cadaster]
  campsite: [camp site, campground, camping]
  case: [diagnosis, diagnoses, infection]
  catchment: [watershed, drainage basin, sub basin, subbasin, subcatchment]
  centre: [center]
  centreline: [centerline, centre line, center line]
  consent: [consented, approved, approval, permitted development, planning permission]
  consumption: [intake]
  crash: [collision, accident]
  crop: [cropping]
  crossing: [crosswalk]
  cycle: [bike, bicycle, cycling]
  cycle path: [cycleway, bikeway, cycle lane, bike lane, bicycle lane, cycle route, bike route, cycle track]
  dairy: [dairying]
  defence: [defense]
  dtp3: [dpt3, dtp 3, diphtheria tetanus pertussis]
  dwelling: [housing unit, residence, residential property]
  dyke: [dike]
  electricity: [electric, electrical]
  elevation: [dem, dtm, digital elevation model, digital terrain model, terrain model, elevation model,
    terrain]
  farm: [farming]
  fire: [wildfire, bushfire]
  flood: [flooded, flooding, floodwater, inundated, inundation]
  floodplain: [flood plain]
  general practice: [gp, family doctor, family physician]
  groundwater: [ground water]
  health: [healthcare, health care]
  hydraulic conductivity: [aquifer permeability]
  hydrography: [hydrographic]
  image: [imagery, scene]
  irradiance: [irradiation]
  job: [employment]
  land cover: [landcover]
  land use: [landuse]
  land use land cover: [lulc]
  lidar: [laser scan, laser scanning]
  lignite: [brown coal]
  load: [loading]
  mine: [mining]
  municipality: [municipal]
  ndvi: [normalised difference vegetation index, normalized difference vegetation index]
  near infrared: [nir]
  neighbourhood: [neighborhood]
  no2: [nitrogen dioxide]
  one way: [oneway]
  parcel: [lot, plot, landholding]
  parking: [car park]
  pit latrine: [latrine]
  pm2.5: [pm25, pm 2.5, fine particulate matter, fine particulate, fine particle]
  population: [head count, headcount, inhabitant, demographic]
  post: [after]
  power plant: [power station, generating station, generating unit, generation plant]
  pre: [before]
  province: [provincial]
  rail: [railway, railroad, rail track, railway track]
  rainfall: [precipitation, rain, rain gauge]
  rainfall normal: [mean rainfall, average rainfall, mean precipitation, average precipitation]
  region: [regional]
  resident: [residential]
  rice: [rice growing]
  river: [stream, watercourse, waterway]
  river bank: [riverbank]
  road: [street, roadway]
  roof: [rooftop]
  salinity: [salinisation, salinization, saline]
  shelter: [refuge]
  soil: [topsoil]
  soil erodibility: [k factor]
  solar irradiance: [ghi, global horizontal irradiance, global horizontal irradiation]
  storey: [story]
  supermarket: [hypermarket]
  surface model: [dsm, digital surface model]
  topography: [topographic]
  transit: [public transport, public transportation, public transit, mass transit]
  vaccination: [vaccine, immunisation, immunization]
  visible: [true colour, true color, natural colour, natural color]
  walk: [walking, walkable, hiking, bushwalk, bushwalking, pedestrian]
  water body: [waterbody]
  water table: [potentiometric surface, phreatic surface]
  weather: [meteorological, meteorology]
  wind turbine: [turbine]
  workplace: [working, place of work]

# Words that say how data is packaged, and not what it shows. A name may add or lack them.
generic: >-
  administrative aggregate alert alignment amount annual archive area asset attribute average baseline block
  boundary catalogue centreline centroid characteristic class classification collection compilation
  composite concentration condition coordinate corridor count coverage current daily data database dataset
  delimitation delineation density detail detection directory distribution division entry estimate event
  existing extent facility feature feed figure file footprint gazetteer geodata geolocation geometry
  geospatial gis graph grid gridded ground high historical hourly incident index indicator information
  infrastructure interest inventory latest layer level limit line link list listing location locator map
  mapping mask mean measurement metric model monitoring monthly mosaic network number observation official
  overview parameter patch percentage point polygon portfolio position premise product profile proportion
  raster rate reach reading reanalysis record reference register registry report representation resolution
  result roster sample section segment series set shape shapefile share site snapshot source spatial stack
  statistic study summary survey system table tile time timeseries topology total trace type unit value
  vector weekly zone

# A name with one of these is something made from data, unless an accepted name has the word too.
derived: buffer buffered distance isochrone overlay intersection viewshed output ranking

# A name with one word of a group is not a resource whose names have only others of that group.
contrasts:
  - primary secondary
  - major minor
  - air sea soil water land
  - surface bare
  - river coastal
  - public private
  - dtp3 measles polio bcg
  - dairy sheep beef poultry

themes:
  biota: [vegetation, ecology, forest, forestry, biodiversity, habitat, species, wildlife]
  boundaries: [administrative]
  climatologyMeteorologyAtmosphere: [climate, climatology, weather, atmosphere, air quality]
  economy: [economic, employment, retail, commerce, industry]
  elevation: [topography]
  environment: [environmental, conservation, pollution]
  farming: [agriculture, agricultural]
  geoscientificInformation: [geology, geoscience, geoscientific, soil, hydrogeology]
  health: [epidemiology]
  imageryBaseMapsEarthCover: [imagery, land cover, earth cover, remote sensing]
  inlandWaters: [hydrology, hydrography]
  oceans: [marine, oceanography]
  planningCadastre: [planning, cadastre, land use]
  society: [emergency, demography, demographics, population, education, recreation]
  structure: [buildings, built environment]
  transportation: [transport, transit]
  utilitiesCommunication: [utilities, energy]

data_types:
  point: [multipoint]
  line: [linear, polyline, linestring, multilinestring, network]
  polygon: [multipolygon, areal]
  raster: [grid, gridded, image]
  table: [tabular, csv]
  point cloud: [lidar]

formats:
  COG: [cloud optimized geotiff, cloud optimised geotiff, cloud optimized, cloud optimised]
  CSV: [comma separated values]
  FlatGeobuf: [fgb]
  GeoJSON: [geo json]
  GeoPackage: [gpkg, geo package]
  GeoParquet: [parquet]
  GeoTIFF: [tif, tiff, geotif, gtiff, geo tiff]
  Geodatabase: [gdb, fgdb]
  GML: []
  GRIB: [grib2]
  GTFS: []
  HDF: [hdf5, h5]
  KML: [kmz]
  LAS: [laz]
  NetCDF: [nc, netcdf4]
  Shapefile: [shp, shape file]
  Zarr: []
