"""Sequences of calls on the demo and on `contracts/`."""

from itertools import count, islice

from oracle.scenarios.auction import Auction
from oracle.scenarios.payroll import Payroll
from oracle.scenarios.pool import Pool
from oracle.scenarios.token import Token
from oracle.scenarios.vault import Vault
from oracle.scenarios.vote import Vote

SCENARIOS = (Payroll, Token, Pool, Vault, Auction, Vote)
SEQUENCE_LENGTH = 100


def random_runs(host, calls, first_seed=0):
    """Each sequence starts from newly deployed contracts."""
    sequences = ((scenario, seed) for seed in count(first_seed) for scenario in SCENARIOS)
    chosen = islice(sequences, -(-calls // SEQUENCE_LENGTH))
    return [run for scenario, seed in chosen for run in scenario(host, seed).play(SEQUENCE_LENGTH)]
