"""What a crate, package, folder or module offers to other code."""

import posixpath
from dataclasses import dataclass

from ....scanner.model import Json
from ....scanner.outline.languages import LANGUAGES
from ....scanner.workspace.cargo import read_crates
from ....store.errors import NotFound
from ....store.text import plural
from .codemap import CodeMap
from .definition import Definition, called_by, few, signature_rows
from .sources import did_you_mean, project_path


@dataclass(slots=True)
class Surface:
    path: str
    symbols: dict[str, list[Definition]]  # the public ones, by file
    imports: list[str]
    users: dict[Definition, list[Definition]]  # each symbol's callers outside the package

    def text(self) -> str:
        rows = [f"# {self.path or '.'}: {plural(sum(map(len, self.symbols.values())), 'public symbol')}"]
        rows.append("Rows: line, signature, callers from outside. `<-` are resolved; `<~` are matched by name.")
        if self.imports:
            rows.append(f"imports {few(self.imports, 30)}")

        def remark(each: Definition) -> str:
            return called_by(each, self.users[each])

        sections = ["\n".join([f"## {path}", *signature_rows(found, remark)]) for path, found in self.symbols.items()]
        return "\n\n".join(["\n".join(rows), *sections])

    def to_json(self) -> Json:
        symbols = [each.with_callers(callers) for each, callers in self.users.items()]
        return {"path": self.path or ".", "imports": self.imports, "symbols": symbols}


def surface(code: CodeMap, package: str) -> Surface:
    place, files = _locate(code, package)
    files = [path for path in files if not LANGUAGES[code.outlines[path].language].is_data]
    inside = set(files)
    public = {
        path: [each for each in code.definitions(path) if each.symbol.public and not each.symbol.test] for path in files
    }
    users = {
        each: [caller for caller in code.callers(each) if caller.path not in inside]
        for found in public.values()
        for each in found
    }
    imported = {name.partition("::")[0] for path in files for name in code.outlines[path].imports}
    imports = sorted(name for name in imported - {"crate", "self", "super"} if not name.startswith("./"))
    return Surface(place, {path: found for path, found in public.items() if found}, imports, users)


def _locate(code: CodeMap, package: str) -> tuple[str, list[str]]:
    """Takes a path, a crate's name, `crate::module` or `dotted.module`."""
    place = project_path(code.project, package)
    if files := code.files_under(place):
        return place, files
    crates = {crate.name.replace("-", "_"): crate for crate in read_crates(code.tree)[0].values()}
    first, *modules = package.removeprefix("crate:").replace("-", "_").split("::")
    place = package.replace(".", "/")
    if crate := crates.get(first):
        source = posixpath.dirname(crate.root_file) if crate.root_file else crate.folder
        place = posixpath.join(source, *modules)
    files = [path for path in code.outlines if posixpath.splitext(path)[0] == place] + code.files_under(place)
    if not files:
        guess = did_you_mean(package, [*crates, *(posixpath.dirname(path) for path in code.outlines)])
        raise NotFound(f"There is no crate, module or folder {package[:200]}.{guess} The chart lists the folders.")
    return place, files
