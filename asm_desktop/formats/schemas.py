from pathlib import Path

from asm_desktop.annotations.schema import Schema
from asm_desktop.annotations.schema_files import read_schema, shipped_schemas
from asm_desktop.common.errors import UserError
from asm_desktop.formats.brat_config import read_brat_config


def find_schema(choice: str | Path) -> Schema:
    """A shipped schema by name, a schema in TOML, or a brat annotation.conf."""
    path = Path(choice)
    if path.is_file():
        is_toml = path.suffix == ".toml"
        return read_schema(path) if is_toml else read_brat_config(path)
    if str(choice) not in shipped_schemas():
        names = ", ".join(shipped_schemas())
        raise UserError(f"{choice}: neither a schema file nor a shipped schema ({names})")
    return shipped_schemas()[str(choice)]
