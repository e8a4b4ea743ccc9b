"""Networks by name and passphrase, and the RPC server to ask about each."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

from ..model import Problem
from ..workspace.toml import Table, table
from .places import SCAFFOLD_FILE, Places, read_toml, setting

PASSPHRASES = {
    "testnet": "Test SDF Network ; September 2015",
    "futurenet": "Test SDF Future Network ; October 2022",
    "local": "Standalone Network ; February 2017",
    "mainnet": "Public Global Stellar Network ; September 2015",
}
DEFAULT_URLS = {
    "testnet": "https://soroban-testnet.stellar.org",
    "futurenet": "https://rpc-futurenet.stellar.org:443",
    "local": "http://localhost:8000/rpc",
}


@dataclass(frozen=True, slots=True)
class Network:
    """The URL and the headers may hold API keys, so neither is ever shown."""

    name: str
    passphrase: str
    url: str | None = field(default=None, repr=False)
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)


class Networks:
    def __init__(self, places: Places, problems: list[Problem], *, of_user: bool = True) -> None:
        """`of_user=False` leaves out what differs from one user to the next."""
        self._places, self._problems, self._of_user = places, problems, of_user
        self._from_user = self._from_files(places.user_files("network", ".toml")) if of_user else []
        self.environments = self._read_environments()
        in_repository = self._from_files(places.config_files("network", ".toml"))
        for _, name, environment in self.environments:
            network = table(environment, "network")
            if isinstance(passphrase := network.get("network-passphrase"), str):
                in_repository.append(_network(str(network.get("name", name)), passphrase, network.get("rpc-url"), None))
        # A repository may name a server, but the user's headers (API keys) are never sent to it.
        self._from_repository = [Network(each.name, each.passphrase, each.url) for each in in_repository]

    def passphrase(self, name: str) -> str | None:
        if self._of_user and name == setting("NETWORK") and (chosen := setting("NETWORK_PASSPHRASE")):
            return chosen
        defaults = [Network(*each) for each in PASSPHRASES.items()]
        return next(
            (n.passphrase for n in (*self._from_user, *defaults, *self._from_repository) if n.name == name), None
        )

    def names(self) -> list[str]:
        return sorted({*PASSPHRASES, *(each.name for each in (*self._from_user, *self._from_repository))})

    def server(self, name: str, passphrase: str) -> Network:
        """From the user's environment, the user's network files, the repository, or the CLI's defaults."""
        if passphrase == name:  # only its name is known, and a network file may say more
            passphrase = self.passphrase(name) or name
        known = [self._from_environment(passphrase), *sorted(self._from_user, key=lambda each: each.name != name)]
        if passphrase != PASSPHRASES["mainnet"]:
            known += self._from_repository
        known += [Network(each, PASSPHRASES[each], url) for each, url in DEFAULT_URLS.items()]
        usable = (each for each in known if each.url and each.passphrase == passphrase)
        return next(usable, Network(name, passphrase))

    def _from_environment(self, passphrase: str) -> Network:
        """A bare URL is tried for any network: its server's passphrase is checked before anything is asked."""
        serves = setting("NETWORK_PASSPHRASE") or self.passphrase(setting("NETWORK") or "") or passphrase
        lines = (line.partition(":") for line in (setting("RPC_HEADERS") or "").splitlines())
        headers = [[key.strip(), value.strip()] for key, _, value in lines if key.strip()]
        return _network("", serves, setting("RPC_URL"), headers)

    def _from_files(self, paths: Iterable[Path]) -> list[Network]:
        files = ((path.stem, self._toml(path)) for path in paths)
        return [
            _network(name, passphrase, raw.get("rpc_url"), raw.get("rpc_headers"))
            for name, raw in files
            if isinstance(passphrase := raw.get("network_passphrase"), str)
        ]

    def _read_environments(self) -> list[tuple[str, str, Table]]:
        """Scaffold's environments, as file, name and table."""
        files = {self._places.name(path): self._toml(path) for path in self._places.existing(SCAFFOLD_FILE)}
        return [(file, name, table(raw, name)) for file, raw in files.items() for name in raw]

    def _toml(self, path: Path) -> Table:
        config = read_toml(path)
        if config is None:
            name = self._places.name(path)
            self._problems.append(Problem("config", name, f"{name} cannot be read as TOML. Mend it and scan again."))
        return config or {}


def network_name(passphrase: str) -> str:
    """The usual name, or else the passphrase: the same for everyone, whatever their network files say."""
    return next((name for name, known in PASSPHRASES.items() if known == passphrase), passphrase)


def _network(name: str, passphrase: str, url: object, headers: object) -> Network:
    pairs = cast(list[Any], headers) if isinstance(headers, list) else []
    pairs = [cast(list[Any], pair) for pair in pairs if isinstance(pair, list)]
    usable = isinstance(url, str) and url.startswith(("http://", "https://"))
    sent = tuple((str(pair[0]), str(pair[1])) for pair in pairs if len(pair) == 2)
    return Network(name, passphrase, str(url) if usable else None, sent)
