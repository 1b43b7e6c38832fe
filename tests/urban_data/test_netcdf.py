"""Labels from NetCDF files."""

import numpy as np
import pandas as pd
import pytest
import rasterio.shutil
import shapely
from scipy.io import netcdf_file

from placebench.errors import InputError
from placebench.suites.urban.datasets.raster_labels import measure_raster
from placebench.suites.urban.datasets.settings_models import Indicator
from tests.urban_data.helpers import Measured, square, write_raster

REGIONS = pd.Series({"a": square(0), "b": square(1), "c": square(5)})


@pytest.mark.parametrize("kind", ["NC", "NC4"])
def test_netcdf_is_read_with_its_packing_and_fillers(tmp_path, kind):
    write_raster(tmp_path / "t.tif", np.array([[20, -5], [7, 7]]), dtype="int16", nodata=-5)
    with rasterio.open(tmp_path / "t.tif", "r+") as raster:
        raster.scales, raster.offsets = [0.5], [100]
    rasterio.shutil.copy(tmp_path / "t.tif", path := tmp_path / "a b.nc", driver="netCDF", FORMAT=kind)
    regions = pd.DataFrame({"shape": REGIONS.map(lambda shape: shapely.buffer(shape, -1e-4))})
    assert Measured(measure_raster(path, Indicator(raster=path), regions)).values == pytest.approx({"a": 110})
    with pytest.raises(
        InputError, match="has no variable 'tas'; on the indicator, set `layer` to one of Band1"
    ):
        measure_raster(path, Indicator(raster=path, layer="tas"), regions)


@pytest.mark.parametrize("order", [("lat", "lon"), ("lon", "lat")])
@pytest.mark.parametrize("west", [-180, 0])
def test_netcdf_s_axes_may_come_in_any_order_and_from_any_meridian(tmp_path, order, west):
    axes = {"lat": np.arange(-85.0, 90, 10), "lon": np.arange(west + 5.0, west + 360, 10)}
    cells = axes["lat"][:, None] * 1000 + axes["lon"] % 360
    with netcdf_file(path := tmp_path / "t.nc", "w") as file:
        for name, unit in (("lat", "degrees_north"), ("lon", "degrees_east")):
            file.createDimension(name, len(axes[name]))
            (axis := file.createVariable(name, "d", [name]))[:], axis.units = axes[name], unit
        file.createVariable("v", "f", order)[:] = cells if order[0] == "lat" else cells.T
    regions = pd.DataFrame({"shape": [shapely.box(-4, 41, -3, 42), shapely.box(-1, 51, 1, 52)]})
    found = Measured(measure_raster(path, Indicator(raster=path), regions)).values
    assert found == pytest.approx({0: 45_355, 1: 55_180})
