"""Where the catalogue's files are published. No address was tried against its live host."""

from urllib.parse import quote

from placebench.sources.download import Credit, Source

SOURCES: dict[str, Source] = {}
"""By address."""
BY_HAND: dict[str, str] = {}
"""Addresses that are only a page, each with what to get there."""


def _known(file: str, url: str, credit: Credit, by_hand: str | None = None) -> str:
    SOURCES[url] = Source(f"citylens/{file}", url, credit)
    if by_hand:
        BY_HAND[url] = by_hand
    return url


CRIME_YEAR = 2019
_ALL_ROWS = 100_000_000
"""Without a limit, Socrata sends the first 1,000 rows and no warning."""
_PUBLIC = "US government work"
_UNSEEN = "see the publisher's terms"
_CENSUS = Credit(
    "US Census Bureau", _PUBLIC, "US Census Bureau, boundary files and American Community Survey"
)
_HEALTHY_CITIES = Credit("Healthy Cities", "MIT; built from ONS data", "Han et al. 2023, Healthy Cities")


def census_shapes(year: int, state: str, level: str) -> str:
    name = f"cb_{year}_{state}_{level}_500k.zip"
    return _known(name, f"https://www2.census.gov/geo/tiger/GENZ{year}/shp/{name}", _CENSUS)


def acs(table: str) -> str:
    """Five-year estimates to 2021, which are on the tracts of 2020."""
    name = f"acsdt5y2021-{table.lower()}.dat"
    folder = "https://www2.census.gov/programs-surveys/acs/summary_file/2021/table-based-SF/data/5YRData"
    return _known(name, f"{folder}/{name}", _CENSUS)


def _healthy_cities(path: str) -> str:
    url = f"https://raw.githubusercontent.com/0oshowero0/HealthyCitiesDataset/HEAD/{path}"
    return _known(path.rpartition("/")[2], url, _HEALTHY_CITIES)


def _portal(
    file: str, host: str, dataset: str, publisher: str, licence: str = _UNSEEN, date: str = ""
) -> str:
    """Socrata's keyless query API. With a column of dates, only the crimes' year is fetched."""
    year = f"{date} between '{CRIME_YEAR}-01-01T00:00:00' and '{CRIME_YEAR}-12-31T23:59:59'"
    url = f"https://{host}/resource/{dataset}.csv?$limit={_ALL_ROWS}" + f"&$where={quote(year)}" * bool(date)
    return _known(file, url, Credit(publisher, licence, f"{publisher}, dataset {dataset}"))


MSOAS = _healthy_cities("environmental_determinants/basic_statistics/boundary/boundary_msoa.geojson")
UK_LIFE_EXPECTANCY = _healthy_cities("health_outcome/life_expectancy/life_expectancy_msoa.csv")
UK_HOUSE_PRICES = _healthy_cities(
    "environmental_determinants/built_environment/house_price/house_price_msoa.csv"
)
PLACES = _portal("places_tracts.csv", "data.cdc.gov", "cwsq-ngmh", "CDC PLACES", _PUBLIC)
CHICAGO_CRIME = _portal(
    "crime_chicago.csv", "data.cityofchicago.org", "w98m-zvie", "Chicago Police Department"
)
NEW_YORK_CRIME = _portal(
    "crime_new_york.csv",
    "data.cityofnewyork.us",
    "qgea-i56i",
    "New York Police Department",
    date="cmplnt_fr_dt",
)
SAN_FRANCISCO_CRIME = _portal(
    "crime_san_francisco.csv",
    "data.sf.gov",
    "wg3w-h783",
    "San Francisco Police Department",
    date="incident_date",
)
LATCH = _known(
    "latch_2017-b.csv",
    "https://www.bts.dot.gov/sites/bts.dot.gov/files/nhts2017/latch_2017-b.csv",
    Credit("BTS LATCH", _PUBLIC, "Bureau of Transportation Statistics, LATCH 2017"),
)
ZHVI = _known(
    "zhvi_zip.csv",
    "https://files.zillowstatic.com/research/public_csvs/zhvi/Zip_zhvi_uc_sfrcondo_tier_0.33_0.67_sm_sa_month.csv",
    Credit("Zillow Home Value Index", _UNSEEN, "Zillow Research, ZHVI"),
)
ZIP_TO_TRACT = _known(
    "tab20_zcta520_tract20_natl.txt",
    "https://www2.census.gov/geo/docs/maps-data/data/rel2020/zcta520/tab20_zcta520_tract20_natl.txt",
    _CENSUS,
)
BEIJING_SALES = _known(
    "lianjia_beijing.csv",
    "https://www.kaggle.com/datasets/ruiqurm/lianjia",
    Credit("Lianjia sales in Beijing", _UNSEEN, "Lianjia"),
    by_hand="the table of sales",
)
SHANGHAI_SALES = _known(
    "lianjia_shanghai.csv",
    "https://sh.lianjia.com",
    Credit("Lianjia sales in Shanghai", _UNSEEN, "Lianjia"),
    by_hand="a table of Lng and Lat in BD-09 and price a square metre",
)
GDP = _known(
    "gdp.tif",
    "https://zenodo.org/records/5880037",
    Credit("Gridded GDP", _UNSEEN, "Wang and Sun 2022"),
    by_hand="the 1 km GeoTIFF of the year that you want",
)
POPULATION = _known(
    "ppp_2020_1km_Aggregated.tif",
    "https://data.worldpop.org/GIS/Population/Global_2000_2020/2020/0_Mosaicked/ppp_2020_1km_Aggregated.tif",
    Credit("WorldPop", _UNSEEN, "Tatem 2017, WorldPop"),
)
BUILDING_HEIGHT = _known(
    "ghs_built_h_anbh_2018.zip",
    "https://jeodpp.jrc.ec.europa.eu/ftp/jrc-opendata/GHSL/GHS_BUILT_H_GLOBE_R2023A/"
    "GHS_BUILT_H_ANBH_E2018_GLOBE_R2023A_54009_100/V1-0/GHS_BUILT_H_ANBH_E2018_GLOBE_R2023A_54009_100_V1_0.zip",
    Credit("GHS-BUILT-H R2023A", _UNSEEN, "Pesaresi and Politis, European Commission JRC"),
)
WALK_TO_HEALTHCARE = _known(
    "walking_time_to_healthcare.zip",
    "https://malariaatlas.org/geoserver/ows?service=CSW&version=2.0.1&request=DirectDownload"
    "&ResourceId=Explorer:2020_walking_only_travel_time_to_healthcare",
    Credit("Travel time to healthcare", _UNSEEN, "Weiss et al. 2020, Malaria Atlas Project"),
)
CARBON = _known(
    "odiac2024_1km_excl_intl_1912.tif.gz",
    "https://db.cger.nies.go.jp/nies_data/10.17595/20170411.001/odiac2024/1km_tiff/2019/"
    "odiac2024_1km_excl_intl_1912.tif.gz",
    Credit("ODIAC", _UNSEEN, "Oda and Maksyutov 2015, ODIAC"),
)
TASK_FILES = _known(
    "CityLens-Data.zip",
    "https://huggingface.co/datasets/Tianhui-Liu/CityLens-Data/resolve/main/CityLens-Data.zip",
    Credit("CityLens", _UNSEEN, "Liu et al., CityLens"),
)
