"""What the rules about deployments look at."""

from typing import NamedTuple

from ..model import DeploymentNode, Json
from .verdict import Judgement
from .versions import Version


class Compared(NamedTuple):
    """A deployment, and how it compares with the local build."""

    deployment: DeploymentNode
    judgement: Judgement


class Deployed(NamedTuple):
    """A contract's source, beside the interface that its deployment has."""

    source: Version
    deployment: DeploymentNode
    interface: Json
