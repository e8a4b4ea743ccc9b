import base64
import random
import string
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mnemonic import Mnemonic

from soroban_memory.store.scrub import scrub, scrub_for_sharing
from support.memories import noise, strkey

SEED = strkey("S")
HASH = noise(64, "0123456789abcdef")
PEM_BODY = "\n".join([noise(64), noise(63), noise(40)])


def phrase(language="english", size=16):
    return Mnemonic(language).to_mnemonic(random.Random(size).randbytes(size))


def pem(kind, end=True):
    return f"-----BEGIN {kind}PRIVATE KEY-----\n{PEM_BODY}" + f"\n-----END {kind}PRIVATE KEY-----" * end


SECRETS = [  # the kind, the text around it, and the secret
    ("stellar_seed", "--source {} --network testnet", SEED),
    ("stellar_seed", "glued{}ON", SEED),
    ("stellar_seed", "({})", SEED.lower()),
    ("stellar_seed", "wrapped: {}.", f"{SEED[:30]}\n    {SEED[30:]}"),
    ("stellar_seed", "padded: {}.", f"{SEED[:9]}\u200b{SEED[9:]}"),
    ("stellar_seed", "short: {}.", SEED[:-1]),
    ("stellar_seed", "mistyped: {}.", f"{SEED[:-1]}{'A' if SEED[-1] != 'A' else 'B'}"),
    ("stellar_seed", "/// {}.", f"{SEED[:30]}\n/// {SEED[30:]}"),
    ("recovery_phrase", "It is {}.", phrase()),
    ("recovery_phrase", "seed phrase: {}.", " ".join(reversed(phrase().split()))),
    ("recovery_phrase", "mnemonic = {}.", phrase().replace(phrase().split()[5], "mispelt")),
    ("recovery_phrase", "It is {}.", " ".join(phrase(size=32).split()[:-1])),
    ("recovery_phrase", "It is {}.", phrase(size=32).upper()),
    ("recovery_phrase", "1. {}\n", "".join(f"{word}\n{n}. " for n, word in enumerate(phrase().split(), 2))[:-5]),
    ("recovery_phrase", '["{}"]', '", "'.join(phrase().split())),
    ("recovery_phrase", "It is {}.", "abandon " * 11 + "about"),
    *(("recovery_phrase", "It is: {}.", phrase(each)) for each in ("spanish", "french", "japanese", "korean")),
    ("pem_key", "It is\n{}\nthere", pem("")),
    ("pem_key", "It is\n{}\nthere", pem("OPENSSH ")),
    ("pem_key", "It is\n{}\nthere", pem("RSA ", end=False)),
    ("jwt", "sent {} twice", f"eyJ{noise(20)}.eyJ{noise(40)}.{noise(43)}"),
    ("aws_key", "id {}", "AKIA" + noise(16, string.ascii_uppercase)),
    ("github_token", "with {}", "ghp_" + noise(36)),
    ("github_token", "with {}", "github_pat_" + noise(82)),
    ("gitlab_token", "with {}", "glpat-" + noise(20)),
    ("google_key", "with {}", "AIza" + noise(35)),
    ("npm_token", "with {}", "npm_" + noise(36)),
    ("stripe_key", "with {}", "sk_live_" + noise(24)),
    ("slack_token", "with {}", "xoxb-1234-" + noise(24)),
    ("anthropic_key", "with {}", "sk-ant-api03-" + noise(80)),
    ("openai_key", "with {}", "sk-proj-" + noise(48)),
    ("openai_key", "with {}", "sk-" + noise(48)),
    ("bearer_token", "Authorization: Bearer {}", noise(32)),
    ("bearer_token", "Authorization: Basic {}", base64.b64encode(b"ada:s3cret-w0rd").decode()),
    ("url_credentials", "postgres://{}@db.example.com/app", "ada:hunter2"),
    ("url_key", "https://rpc.example.com/v1/{} is ours", noise(43)),
    ("secret_assignment", "aws_secret_access_key = {}", noise(40)),
    ("secret_assignment", '{{"apiKey": "{}"}}', noise(24)),
    ("secret_assignment", "PRIVATE_KEY={}", HASH),
    ("secret_assignment", "https://example.com/?api_key={}", noise(20)),
    ("secret_assignment", "login --token {} --quiet", noise(30)),
    ("secret_assignment", "password: {}", "Tr0ub4dor&3x!"),
    ("secret_assignment", "private key: {}", HASH),
    ("secret_assignment", "DEPLOYER_KEY={}", f"0x{HASH}"),
    ("secret_assignment", "**API key:** `{}`", noise(32)),
    ("secret_assignment", 'const SIGNING_KEY: &str = "{}";', HASH),
    ("secret_assignment", "https://rpc.example.com/?api-key={}&network=testnet", noise(32)),
    ("password", 'DB_PASSWORD="{}"', "WinterGarden31"),
    ("password", "the database password is {}.", "hunter22"),
    ("password", "the password for staging is {}.", "purplemonkey"),
    ("login", "curl -u admin:{} https://example.org", "hunter22"),
    ("database_login", "mysql -u root -p{} shop", "hunter22"),
    ("private_key", 'new Wallet("{}")', f"0x{HASH}"),
    ("url_key", "https://rpc.example.com/stellar_soroban/{}", HASH),
    ("api_token", "with {}", "hf_" + noise(34)),
    ("dotted_token", "with {}", f"SG.{noise(22)}.{noise(43)}"),
    ("random_assignment", "FOO={}", noise(44)),
    ("secret_assignment", "export ADMIN_SK={}", HASH),
    ("email", "ask {}.", "ada.l+x@mail.example.org"),
    ("phone", "call {} now", "+44 20 7946 0958"),
    ("phone", "call {} now", "+14155550132"),
    ("phone", "call {} now", "(415) 555-0132"),
    *(("private_ip", "at {}:8000", each) for each in ("10.0.3.7", "172.16.0.1", "192.168.1.20")),
    ("private_ip", "at [{}]", "fd12:3456:789a::1"),
]
HARMLESS = [
    f"admin {strkey('G')} calls {strkey('C')}",
    f"token = {strkey('C')}",
    f"--token USDC:{strkey('G')}",
    f"wasm hash {HASH}, TOKEN_WASM_HASH={HASH}, wasm_hash_of_token: {HASH}",
    f"https://stellar.expert/explorer/public/tx/{HASH}",
    f"--source S{'X' * 55}, SA{'A' * 54}, SECRET_KEY=SB...XYZ",
    f"paging_token=12884905984-1, next_page_token: {noise(30)}, ledger key: {HASH}, public key: {HASH}",
    "a fee of +1234567890 stroops, +1 234 567 890 stroops, net +12345678901",
    "ptoken_amount: pTokenAmount, b_token_supply: b_token_supply_2, let mut seed = 0xDEADBEEFu64;",
    "when all token can also use this one key then you must sign again",
    "the password is required, the password is stored in the vault, password: string, the API key is rotated monthly",
    f"token: 0x{HASH[:40]}, https://horizon.example.org/transactions/{HASH}",
    'curl -u "admin:$PASSWORD" https://example.org',
    "ledger 51234567, ledgers 5123456789 to 5123459999, 1_000_000_0000000 stroops, +10000000000",
    "password = changeme",
    "password = ${DB_PASSWORD}, token: <your token here>, Bearer $TOKEN, the bearer instrument",
    'NETWORK_PASSPHRASE="Standalone Network ; February 2017"',
    "let token_out = token_b.address; const token0 = tokenA.address; let token = &fixture.lp;",
    "position.tokens_owed_0 = position.tokens_owed_0 + 1; const token = tokensToMint;",
    "let signing_key = ed25519_dalek::SigningKey::generate(rng); secret_key: Secp256r1SecretKey,",
    "token_url = https://auth.example.com/v1/oauth2, token: target/wasm32v1-none/release/token.wasm",
    "ENVELOPE=AAAAAgAAAAB7x3Kq9ZpLmW2vRt8uYc4NbHd6JsFe1GiOaAAAAGQ",
    "(true, false) => true, " * 5,
    "mind case 0. " * 20,
    "git@github.com:stellar/rs-soroban-sdk.git, icon@2x.png, soroban-sdk@22.0.7",
    "127.0.0.1, 8.8.8.8, 172.32.0.1, version 10.2.3, 2031-04-05 12:30:45",
    "Always check that the admin can still sign before you submit any upgrade to the network again.",
]


@pytest.mark.parametrize(("kind", "around", "secret"), SECRETS, ids=[each[0] for each in SECRETS])
def test_a_secret_goes_and_the_text_around_it_stays(kind, around, secret):
    assert scrub(around.format(secret)) == (around.format(f"[REDACTED_{kind.upper()}]"), {kind: 1})


@pytest.mark.parametrize("text", HARMLESS)
def test_what_is_public_or_code_survives(text):
    assert scrub(text) == (text, {})


def test_nearly_every_generated_value_under_a_secret_name_goes():
    chance = random.Random(4)
    alphabets = [each + string.digits for each in ("abcdef", string.ascii_lowercase, string.ascii_letters + "-_")]
    values = ["".join(chance.choices(each, k=size)) for each in alphabets for size in (24, 40) for _ in range(300)]
    assert sum(value in scrub(f"api_key = {value}").text for value in values) <= len(values) // 500


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text(max_size=6) | st.sampled_from([each[1].format(each[2]) for each in SECRETS]), max_size=5))
def test_scrubbing_twice_changes_nothing(pieces):
    once = scrub("".join(pieces)).text
    assert scrub(once) == (once, {})
    assert SEED not in once


def test_a_shared_copy_loses_local_paths_and_conversation_ids():
    text = "See /home/ada/shop/src/lib.rs and /home/ada/notes.txt, from 3f2b8c1e-9a4d-4e6f-8b7a-1c2d3e4f5a6b."
    assert scrub(text).text == text
    assert scrub_for_sharing(text, Path("/home/ada/shop")).text == (
        "See src/lib.rs and [REDACTED_LOCAL_PATH], from [REDACTED_CONVERSATION_ID]."
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_command_checks_any_text_and_leaves_the_file_alone(cli, tmp_path, encoding):
    file = tmp_path / "log.txt"
    file.write_text(f"key {SEED[:20]}\x1b{SEED[20:]}\r\nend", encoding)
    before = file.read_bytes()
    assert cli("scrub", file).out == "key [REDACTED_STELLAR_SEED]\nend\n"
    check = cli("scrub", file, "--check", "--json")
    assert (check.code, check.json) == (1, {"total": 1, "counts": {"stellar_seed": 1}})
    assert file.read_bytes() == before
    assert cli("scrub", tmp_path / "absent").code == 3
