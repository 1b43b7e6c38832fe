# The deterministic judge's English. It is general: what belongs to one request is among that item's synonyms.

# Each phrase on the right is read as the words on the left. Plurals need no entry.
same:
  administrative: [admin]
  area of interest: [aoi]
  boundary: [border, outline, perimeter]
  building: [built structure]
  built up: [builtup]
  burnt: [burned, burn]
  cadastre: [cadastral, cadaster]
  campsite: [camp site, campground, camping]
  catchment: [watershed, drainage basin]
  centre: [center]
  centreline: [centerline, centre line, center line]
  crop: [cropping]
  cycle: [bike, bicycle, cycling]
  cycle path: [cycleway, bikeway, cycle lane, bike lane, bicycle lane, cycle route, bike route, cycle track]
  defence: [defense]
  dyke: [dike]
  electricity: [electric, electrical]
  elevation: [dem, dtm, digital elevation model, digital terrain model, terrain model, elevation model, terrain]
  farm: [farming]
  fire: [wildfire, bushfire]
  flood: [flooded, flooding, floodwater, inundated]
  floodplain: [flood plain]
  groundwater: [ground water]
  health: [healthcare, health care]
  hydrography: [hydrographic]
  image: [imagery, scene]
  land use land cover: [lulc]
  land cover: [landcover]
  land use: [landuse]
  load: [loading]
  mine: [mining]
  municipality: [municipal]
  near infrared: [nir]
  neighbourhood: [neighborhood]
  no2: [nitrogen dioxide]
  one way: [oneway]
  pm2.5: [pm25, pm 2.5, fine particulate matter, fine particulate, fine particle]
  post: [after]
  pre: [before]
  province: [provincial]
  rail: [railway, railroad]
  rainfall: [precipitation, rain]
  region: [regional]
  resident: [residential]
  river: [stream, watercourse, waterway]
  river bank: [riverbank]
  road: [street, roadway]
  soil erodibility: [k factor]
  storey: [story]
  surface model: [dsm, digital surface model]
  topography: [topographic]
  transit: [public transport, public transportation, public transit]
  vaccination: [vaccine, immunisation, immunization]
  walk: [walking, walkable]
  water body: [waterbody]
  weather: [meteorological, meteorology]
  '5': [five]

# Words that say how data is packaged, and not what it shows. A name may add or lack them.
generic: >-
  administrative annual area asset attribute average baseline boundary catalogue centreline centroid class
  classification composite concentration condition count coverage current daily data database dataset
  delineation density directory distribution estimate existing extent facility feature feed file footprint
  geometry gis graph grid gridded ground high historical hourly index indicator information infrastructure
  interest inventory latest layer level limit line list listing location locator map mask mean measurement
  model monthly mosaic network observation official point polygon portfolio position product raster rate
  reading record reference register registry report resolution result sample segment series set shapefile
  site source spatial stack statistic study survey system time timeseries total type unit value vector
  weekly zone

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
  society: [demography, demographics, population, education, recreation]
  structure: [buildings, built environment]
  transportation: [transport, transit]
  utilitiesCommunication: [utilities, energy]

data_types:
  point: [multipoint]
  line: [polyline, linestring, multilinestring, network]
  polygon: [multipolygon]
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
