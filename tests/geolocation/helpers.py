import csv
import io
import json

from PIL import ExifTags, Image

PLACES = [
    ("Paris", "France", 48.8566, 2.3522),
    ("Tokyo", "Japan", 35.6762, 139.6503),
    ("Lima", "Peru", -12.0464, -77.0428),
    ("Nairobi", "Kenya", -1.2921, 36.8219),
    ("Sydney", "Australia", -33.8688, 151.2093),
]


def answer(lat, lon, city=None, state=None, country=None):
    return json.dumps(
        {
            "image_information": {"environment": "outdoor", "scene_type": "street", "setting": "urban"},
            "reasoning": {"landmark_recognition": "none", "text_and_signage": "A shop sign"},
            "reverse_geocoding": {
                "confidence": 4,
                "address": {"city": city, "state": state, "country": country},
                "coordinates": {"latitude": lat, "longitude": lon},
            },
        }
    )


def photo(number=0, size=(40, 30), gps=None, orientation=None):
    """A JPEG whose width past 40 pixels tells a server which photo it is."""
    exif = Image.Exif()
    if orientation:
        exif[ExifTags.Base.Orientation] = orientation
    if gps:
        lat, lon = gps
        exif[ExifTags.IFD.GPSInfo] = {
            1: "NS"[lat < 0],
            2: (abs(lat), 0.0, 0.0),
            3: "EW"[lon < 0],
            4: (abs(lon), 0.0, 0.0),
        }
    Image.new("RGB", (size[0] + number, size[1]), "teal").save(file := io.BytesIO(), "JPEG", exif=exif)
    return file.getvalue()


def write_photos(folder, count=5, first=0):
    """Photos of `PLACES` in turn, with their manifest. Returns the dataset's settings."""
    folder.mkdir(exist_ok=True)
    with (folder / "manifest.csv").open("w", newline="") as file:
        manifest = csv.writer(file)
        manifest.writerow(["file", "city", "country", "lat", "lon"])
        for number in range(first, first + count):
            (folder / f"p{number}.jpg").write_bytes(photo(number))
            manifest.writerow([f"p{number}.jpg", *PLACES[number % len(PLACES)]])
    return {"suite": "geolocation", "path": f"{folder.name}/manifest.csv"}


def number_of(received):
    return received.pictures[0].width - 40


def oracle(received):
    city, country, lat, lon = PLACES[number_of(received) % len(PLACES)]
    return answer(lat, lon, city, None, country)
