"""Holds our SARIF to the published schema, whose path is in SARIF_SCHEMA. Run by `make sarif`."""

import json
import os
from pathlib import Path

import pytest
from jsonschema import ValidationError, validate

from support.shop import FEE_GATE, SHOP, edit, open_shop


def test_sarif_is_valid(project, cli):
    schema = json.loads(Path(os.environ["SARIF_SCHEMA"]).read_text("utf-8"))

    def valid(*flags):
        log = cli("check", "--format", "sarif", *flags).json
        validate(log, schema)
        return log

    open_shop(project, cli, SHOP.replace(FEE_GATE, ""))
    warning = valid()["runs"][0]["results"][0]
    cli("accept", warning["partialFingerprints"]["findingId/v1"], "--reason", "A public knob")
    edit(project, "LastRefund", "Refunded")
    log = valid("--fail-on", "all", "--against", "HEAD")
    assert {each["baselineState"] for each in log["runs"][0]["results"]} == {"new", "unchanged"}
    assert not valid("--fail-on", "typo")["runs"][0]["invocations"][0]["executionSuccessful"]

    log["runs"][0]["results"][0]["level"] = "warn"
    with pytest.raises(ValidationError):
        validate(log, schema)
