from collections.abc import Iterator

from ...chain.subjects import Compared
from ...model import Finding, Rule

RULE = Rule(
    "drift-differs",
    "drift",
    "warn",
    "The deployed code is not the local build",
    "Its interface or its code differs. A hash cannot say which side is older, and another compiler, SDK or "
    "optimiser changes the code of unchanged source. A difference in metadata alone is not reported.",
    "Build the deployed commit with the deployed toolchain and scan again; or deploy this build.",
)


def check(compared: Compared) -> Iterator[Finding]:
    deployment, judgement = compared
    if judgement.drift == "stale":
        seen = f" when last read, on {deployment.checked_at[:10]}" if deployment.checked_at else ""
        details = "".join(f" {line}." for line in judgement.differences[:3])
        finding = RULE.finding(deployment, f"{deployment.title} differed{seen}. {judgement.text}{details}")
        # Accepting one deployed version says nothing of the next.
        finding.harms = {f"{judgement.verdict} {(deployment.on_chain_wasm_hash or '')[:16]}": judgement.text}
        yield finding
