import gzip
import hashlib
import io
import random
import tarfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from placebench.errors import InputError
from placebench.sources import unpack as unpacking
from placebench.sources import web
from placebench.sources.download import MIRROR, Credit, NotObtained, Source, fetch, fetch_unpacked
from placebench.sources.provenance import credits, records
from tests.sources.server import Answer, FileServer, dead_address

BODY = random.Random(0).randbytes(500_000)
SHA256 = hashlib.sha256(BODY).hexdigest()
CREDIT = Credit("Sample data", "CC0", "Placebench's tests")


@pytest.fixture
def home(make_home, monkeypatch):
    monkeypatch.setattr(web, "WAITS_S", (0, 0, 0))
    monkeypatch.delenv(MIRROR, raising=False)
    return make_home()


def source_at(url, name="data.bin", checksum=f"sha256:{SHA256}"):
    return Source(f"sample/{name}", f"{url}/{name}", CREDIT, checksum)


def test_a_file_is_downloaded_once_and_recorded(home):
    with FileServer({"data.bin": BODY}) as server:
        paths = [fetch(home, source_at(server.url)) for _ in range(2)]
    assert paths[1].read_bytes() == BODY and len(server.calls) == 1
    assert [path.name for path in paths[0].parent.iterdir()] == ["data.bin"]
    [entry] = records(home)
    assert (entry.url, entry.sha256, entry.obtained_from) == (f"{server.url}/data.bin", SHA256, "publisher")
    assert credits(home) == [CREDIT]


def test_a_broken_connection_resumes_where_it_stopped(home):
    with FileServer({"data.bin": BODY}, cuts=[140_000, 140_000]) as server:
        assert fetch(home, source_at(server.url)).read_bytes() == BODY
    assert ["Range" in call.headers for call in server.calls] == [False, True, True]
    assert server.bytes_sent < 1.1 * len(BODY)


def test_a_server_that_ignores_ranges_still_gives_the_right_file(home):
    with FileServer({"data.bin": BODY}, cuts=[140_000], ranges=False) as server:
        assert fetch(home, source_at(server.url, checksum=None)).read_bytes() == BODY


@pytest.mark.parametrize("later", [BODY, BODY[::-1]], ids=["same file", "new version"])
def test_a_later_run_resumes_but_never_joins_two_versions(home, later):
    with FileServer({"data.bin": BODY}, cuts=[140_000, 0, 0, 0]) as server:
        source = source_at(server.url, checksum=None)
        with pytest.raises(NotObtained, match="keeps breaking"):
            fetch(home, source)
        assert not (home.raw / source.file).exists()
        server.files["data.bin"], server.bytes_sent = later, 0
        assert fetch(home, source).read_bytes() == later
    assert (server.bytes_sent < len(BODY)) == (later == BODY)


@pytest.mark.parametrize(
    ("served", "cause"),
    [
        (b"other", "checksum"),
        (Answer(b"<p>Sign in", headers={"Content-Type": "text/html"}), "web page"),
        (404, "404"),
        (503, "503"),
    ],
)
def test_a_wrong_reply_leaves_nothing_behind(home, served, cause):
    with FileServer({"data.bin": served}) as server, pytest.raises(NotObtained, match=cause):
        fetch(home, source_at(server.url))
    assert not list((home.raw / "sample").iterdir()) and not records(home)


def test_with_no_network_it_says_which_file_to_put_where_and_then_takes_it(home, monkeypatch):
    monkeypatch.setattr(web, "WAITS_S", (600,))  # A retry would hang the test.
    source = source_at(dead_address(), checksum=f"md5:{hashlib.md5(BODY).hexdigest()}")
    with pytest.raises(NotObtained) as caught:
        fetch(home, source)
    assert f"save {source.url} as {home.raw / source.file}" in str(caught.value)
    (home.raw / source.file).write_bytes(b"the wrong file")
    with pytest.raises(InputError, match="fails its checksum"):
        fetch(home, source)
    (home.raw / source.file).write_bytes(BODY)
    assert fetch(home, source).read_bytes() == BODY
    assert records(home)[0].obtained_from == "local copy"


def test_a_mirror_replaces_the_publisher_and_keeps_its_password(home, monkeypatch):
    with FileServer({"m/sample/data.bin": BODY}) as mirror, FileServer() as publisher:
        monkeypatch.setenv(MIRROR, mirror.url.replace("//", "//me:hunter2@") + "/m/")
        assert fetch(home, source_at(publisher.url)).read_bytes() == BODY
        with pytest.raises(NotObtained) as caught:
            fetch(home, source_at(publisher.url, "absent.bin"))
    assert not publisher.calls and "hunter2" not in f"{caught.value}{records(home)}"


def test_a_folder_can_be_the_mirror(home, monkeypatch):
    (home.root / "disk/sample").mkdir(parents=True)
    (home.root / "disk/sample/data.bin").write_bytes(BODY)
    monkeypatch.setenv(MIRROR, "disk")
    assert fetch(home, source_at(dead_address())).read_bytes() == BODY


def test_an_edited_local_copy_is_used_with_a_warning(home, caplog):
    (copy := home.root / "mine.bin").write_bytes(b"edited")
    assert fetch(home, source_at(dead_address()), copy) == copy
    assert "differs from the published file" in caplog.text


def test_runs_at_once_share_one_download(home):
    with FileServer({"data.bin": BODY}) as server, ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda _: fetch(home, source_at(server.url)), range(4)))
    assert len(server.calls) == 1 and paths[3].read_bytes() == BODY


@pytest.mark.parametrize(
    ("name", "saved"), [("a.csv", BODY), ("a.csv.gz", gzip.compress(BODY, mtime=0))], ids=["csv", "gz"]
)
def test_gzip_encoding_is_undone_unless_the_file_is_a_gz(home, name, saved):
    served = Answer(gzip.compress(BODY, mtime=0), headers={"Content-Encoding": "gzip"})
    with FileServer({name: served}) as server:
        assert fetch(home, source_at(server.url, name, None)).read_bytes() == saved


def test_a_listed_name_cannot_leave_the_raw_folder():
    with pytest.raises(InputError, match="not a usable name"):
        replace(source_at("http://127.0.0.1"), file="sample/../../x")


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(data, str):
                member.type, member.linkname, data = tarfile.SYMTYPE, data, b""
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def unpacked(home, name, data):
    with FileServer({name: data}) as server:
        folder = fetch_unpacked(home, source_at(server.url, name, None))
    files = (path for path in folder.rglob("[!.]*") if not path.is_dir())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_zip_tar_and_gz_unpack_without_links_or_system_files(home):
    assert unpacked(home, "a.zip", zipped({"d\\x.txt": b"1", "__MACOSX/d/x": b""})) == {"d/x.txt": b"1"}
    assert unpacked(home, "a.tar.gz", tarred({"./d/x.txt": b"1", "link": "d/x.txt"})) == {"d/x.txt": b"1"}
    assert unpacked(home, "a.tif.gz", gzip.compress(bytes(2000))) == {"a.tif": bytes(2000)}


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.zip", zipped({"ok": b"", "../out.txt": b"1"}), "outside its folder"),
        ("a.tar.gz", tarred({"d/../../out.txt": b"1"}), "outside its folder"),
        ("a.zip", zipped({"zeros": bytes(3_000_000)}), "far more"),
        ("a.zip", zipped({"x": BODY})[:1000], "damaged"),
        ("a.tar.gz", tarred({"x": BODY})[:100_000], "damaged"),
    ],
    ids=["zip escape", "tar escape", "swelling", "cut zip", "cut tar"],
)
def test_a_bad_archive_unpacks_nothing(home, monkeypatch, name, data, cause):
    monkeypatch.setattr(unpacking, "ANY_GROWTH_BYTES", 1_000_000)
    with pytest.raises(InputError, match=cause):
        unpacked(home, name, data)
    assert [path.name for path in (home.raw / "sample").iterdir()] == [name]
