"""Certificates, in Python and between Python and the command."""

import pickle
import subprocess
from pathlib import Path
from typing import Any

import networkx as nx
import pytest

import camelot_sdk as camelot
from camelot_sdk import Certificate

PETERSEN = nx.petersen_graph()


@pytest.mark.parametrize("make", [camelot.certify, camelot.prove])
def test_only_the_true_claim_is_accepted(make: Any, tmp_path: Path) -> None:
    certificate = make(PETERSEN, "C5", induced=True)
    assert certificate.count == 12
    assert certificate.pattern.isomorphic("C5")
    assert certificate.graph_digest == camelot.Graph(PETERSEN).digest
    assert (certificate.scheme == "sumcheck") == (make is camelot.certify)
    certificate.write(tmp_path / "c5.cert")
    data = bytes(certificate)
    assert (tmp_path / "c5.cert").read_bytes() == data
    assert pickle.loads(pickle.dumps(certificate)) == Certificate(data) == certificate
    for given in certificate, data, bytearray(data), tmp_path / "c5.cert":
        verdict = camelot.verify(PETERSEN, "C5", given, induced=True)
        assert verdict
        assert (verdict.count, verdict.rejection) == (12, None)
        assert verdict.error_bound <= 2**-64

    altered = bytearray(data)
    altered[-4] ^= 1
    assert not camelot.verify(PETERSEN, "C5", altered, induced=True)
    rejected = {
        "other_input": camelot.verify(nx.cycle_graph(10), "C5", data, induced=True),
        "other_pattern": camelot.verify(PETERSEN, "P5", data, induced=True),
        "other_mode": camelot.verify(PETERSEN, "C5", data),
        "malformed": camelot.verify(PETERSEN, "C5", data[:20], induced=True),
    }
    for rejection, verdict in rejected.items():
        assert (bool(verdict), verdict.count, verdict.rejection) == (False, None, rejection)
        assert verdict.reason


def test_choices_and_limits(tmp_path: Path) -> None:
    proof = camelot.prove(PETERSEN, "C6", scheme="dense", levels=1)
    assert (proof.scheme, proof.count) == ("dense", 10)
    with pytest.raises(camelot.ResourceError, match="pass max_seconds="):
        camelot.verify(PETERSEN, "C6", proof, max_seconds=1e-12)
    whole, split = (camelot.certify(PETERSEN, "C6", parts=parts) for parts in (None, 4))
    assert len(bytes(split)) > 3 * len(bytes(whole))
    assert camelot.verify(PETERSEN, "C6", split).count == 10
    with pytest.raises(camelot.ParseError):
        Certificate(b"nonsense")
    with pytest.raises(FileNotFoundError):
        camelot.verify(PETERSEN, "C6", tmp_path / "absent.cert")


@pytest.mark.parametrize("pattern", ["paw", "0>1,1>2,0>2"])
def test_the_command_agrees(pattern: str, tmp_path: Path) -> None:
    network = nx.gnp_random_graph(14, 0.4, seed=2, directed=">" in pattern)
    network = nx.relabel_nodes(network, lambda v: f"n{v}")
    nx.write_edgelist(network, tmp_path / "graph.txt", data=False)

    def run(*words: str) -> str:
        command = ["camelot", *words, "--pattern", pattern]
        return subprocess.run(command, cwd=tmp_path, check=True, stdout=-1, text=True).stdout

    certificate = camelot.certify(network, pattern)
    certificate.write(tmp_path / "python.cert")
    assert int(run("verify", "graph.txt", "python.cert")) == certificate.count > 0
    run("certify", "graph.txt", "-o", "command.cert")
    assert camelot.verify(network, pattern, tmp_path / "command.cert").count == certificate.count


KARATE = nx.karate_club_graph()


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ({"census": 4}, lambda: camelot.census(KARATE, 4)),
        ({"census": 3, "colours": "club"}, lambda: camelot.census(KARATE, 3, colours="club")),
        ({"census": 4, "connected": True}, lambda: camelot.census(KARATE, 4, connected=True)),
        ({"orbits": 4}, lambda: camelot.orbits(KARATE, 4)),
        ({"orbits": 3, "per": "edge"}, lambda: camelot.orbits(KARATE, 3, per="edge")),
    ],
)
def test_tables(question: dict[str, Any], expected: Any) -> None:
    certificate = camelot.certify(KARATE, **question)
    verdict = camelot.verify(KARATE, certificate, **question)
    assert verdict.count is None
    assert verdict.answer.equals(expected())
    assert "bytes" in repr(certificate)
    other = camelot.verify(KARATE, "K3", certificate)
    assert (bool(other), other.answer) == (False, None)


def test_rows_maps_and_weights() -> None:
    def certified(graph: Any, pattern: Any, **question: Any) -> Any:
        certificate = camelot.certify(graph, pattern, **question)
        return camelot.verify(graph, pattern, certificate, **question).answer

    assert certified(KARATE, "K3", per="vertex").to_dict() == nx.triangles(KARATE)
    assert certified(KARATE, ["K3", "K4"], maps=True).tolist() == [45 * 6, 11 * 24]
    assert certified(KARATE, "P3", homomorphisms=True) == sum(d * d for _, d in KARATE.degree)
    assert certified(KARATE, "K2", weights="weight") == KARATE.size("weight")
    assert certified(KARATE, "K3", weights=dict.fromkeys(KARATE.edges, -2.0)) == -8 * 45
    with pytest.raises(camelot.InvalidArgument, match="integers"):
        camelot.certify(KARATE, "K3", weights=dict.fromkeys(KARATE.edges, 0.5))
    wrongs: list[Any] = [{}, {"census": 3, "orbits": 3}, {"census": 3, "maps": True}]
    for wrong in wrongs:
        with pytest.raises(camelot.InvalidArgument):
            camelot.certify(KARATE, **wrong)


@pytest.mark.parametrize("write", [nx.write_gml, nx.write_pajek, nx.write_graphml])
def test_any_format_of_a_named_graph(write: Any, tmp_path: Path) -> None:
    network = nx.Graph(nx.florentine_families_graph().edges)
    nx.to_pandas_edgelist(network, "node1", "node2").to_csv(tmp_path / "graph.csv", index=False)
    certificate = camelot.certify(tmp_path / "graph.csv", "K3", per="vertex")
    write(network, tmp_path / "saved")
    saved = camelot.Graph(tmp_path / "saved")
    assert saved.digest == certificate.graph_digest
    for graph in network, tmp_path / "saved", pickle.loads(pickle.dumps(saved)):
        verdict = camelot.verify(graph, "K3", certificate, per="vertex")
        assert verdict.answer.to_dict() == nx.triangles(network)
