"""A whole study as one ZIP file: a JSON manifest and a Parquet file for each table."""

import hashlib
import json
import shutil
import tempfile
import zipfile
import zlib
from importlib.metadata import version
from pathlib import Path, PurePosixPath

from workbench.errors import WorkbenchError
from workbench.store import archive, catalog, schema
from workbench.store.database import Database

MANIFEST = "manifest.json"


def write_archive(database: Database, target: Path) -> None:
    if target.exists():
        raise WorkbenchError(f"{target} already exists. An archive never overwrites a file.")
    try:
        # Built aside and then renamed, so that a crash never leaves half an archive.
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".archive-") as folder:
            draft = Path(folder) / "draft.zip"
            _pack(database, Path(folder), draft)
            draft.replace(target)
    except OSError as error:
        raise WorkbenchError(f"Cannot write {target}: {error.strerror}.") from error


def read_archive(database: Database, source: Path) -> list[str]:
    """Returns the names of the datasets that it added."""
    layout = archive.layout(database)
    with tempfile.TemporaryDirectory() as folder:
        # Files are named here, never by the archive.
        files = _files(layout, Path(folder))
        try:
            with zipfile.ZipFile(source) as zipped:
                _unpack(zipped, layout, files, source)
        except OSError as error:
            raise WorkbenchError(f"Cannot read {source}: {error.strerror or error}.") from error
        except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, AttributeError) as error:
            raise WorkbenchError(f"{source} is damaged, or is not a workbench archive: {error}") from error
        with database.write():
            before = catalog.dataset_names(database)
            archive.load(database, files)
            return [name for name in catalog.dataset_names(database) if name not in before]


def _pack(database: Database, folder: Path, draft: Path) -> None:
    with database.read():
        layout, datasets = archive.layout(database), catalog.summary(database).to_dict("records")
        files = _files(layout, folder)
        rows = archive.dump(database, files)
    manifest = {
        "application": schema.APPLICATION,
        "version": version(schema.APPLICATION),
        "format": schema.current_format(),
        "datasets": datasets,
        "tables": {
            table: {
                "file": file.name,
                "rows": rows[table],
                "sha256": _checksum(file),
                "columns": layout[table],
            }
            for table, file in files.items()
        },
    }
    with zipfile.ZipFile(draft, "w") as zipped:
        zipped.writestr(MANIFEST, json.dumps(manifest, indent=1, ensure_ascii=False))
        for file in files.values():
            zipped.write(file, file.name)


def _unpack(zipped: zipfile.ZipFile, layout: archive.Layout, files: dict[str, Path], source: Path) -> None:
    # An archive that was unpacked and packed again has its files in a folder.
    members = {PurePosixPath(name).name: name for name in zipped.namelist()}
    manifest = json.loads(zipped.read(members.get(MANIFEST, MANIFEST)))
    if manifest["application"] != schema.APPLICATION:
        raise ValueError("another program wrote it")
    columns = {table: about["columns"] for table, about in manifest["tables"].items()}
    if manifest["format"] != schema.current_format() or columns != layout:
        raise WorkbenchError(
            f"{source} has the tables of another version of the workbench. Import it with version "
            f"{manifest['version']}; a later version can then open that store."
        )
    for table, file in files.items():
        with zipped.open(members.get(file.name, file.name)) as packed, file.open("wb") as unpacked:
            shutil.copyfileobj(packed, unpacked)
        if _checksum(file) != manifest["tables"][table]["sha256"]:
            raise ValueError(f"{file.name} does not have its checksum")


def _files(layout: archive.Layout, folder: Path) -> dict[str, Path]:
    return {table: folder / f"{table}.parquet" for table in layout}


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
