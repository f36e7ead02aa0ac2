"""One server for many accounts: who asks, their limits, their share, and their privacy."""

import logging
import os
import pwd
import threading
from contextlib import ExitStack

import httpx
import numpy as np
import pytest

from assistant.model import proofs
from assistant.model.addresses import Address, prepare_folder, publish
from assistant.model.completion import Completion
from assistant.model.encoders import LocalEncoders, RemoteEncoders
from assistant.model.engine.fair_share import HALF_LIFE_S, FairShare
from assistant.model.errors import ModelBusy
from assistant.model.grammars import json_grammar
from assistant.model.request import Request
from assistant.model.server.access import Tokens
from assistant.model.server.logs import WithoutMessages
from assistant.model.server.service import Service
from assistant.search import index as indexing
from assistant.search import models
from assistant.sites.load import load_site
from tests.model.asking import ENDLESS, FRANCE, user
from tests.model.endpoint_mock import serving
from tests.support.model import TINY, TOKEN, served
from tests.support.slurm import LAB_SITE, PATIENCE_S, wait_until

ME = pwd.getpwuid(os.getuid()).pw_name
EMBEDDING, RERANKING = models.SearchSettings().model_names


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    prepare_folder(made := tmp_path_factory.mktemp("users") / "servers")
    return made


@pytest.fixture(scope="module")
def url(engine, folder):
    service = Service(TINY, Tokens(TOKEN, folder), (), (EMBEDDING, RERANKING), user_requests=2)
    service.engine = engine
    with served(service) as address:
        yield address


def client(url, token):
    headers = {"Authorization": f"Bearer {token}"}
    return httpx.Client(base_url=url, headers=headers, timeout=PATIENCE_S, trust_env=False)


def test_a_token_stands_for_the_owner_of_its_proof_while_that_lasts(folder):
    tokens, proof = Tokens(TOKEN, folder), proofs.Proof(folder)
    token = proof.token()
    link = folder / "users" / proofs.digest(token)
    assert tokens.user(token) == ME != tokens.user(TOKEN)
    assert [tokens.user(wrong) for wrong in ("", link.name, "../x", "\udcff")] == [None] * 4
    os.utime(link, (0, 0), follow_symlinks=False)
    assert tokens.user(token) is None
    proofs.remove_expired(folder)
    assert not os.path.lexists(link) and tokens.user(proof.token()) == ME
    token = proof.token()
    proof.withdraw()
    assert tokens.user(token) is None


def test_no_other_file_of_an_account_serves_as_its_proof(folder):
    (folder / "users" / proofs.digest("a")).write_text(proofs.digest("a"))
    (folder / "users" / proofs.digest("b")).symlink_to("anything")
    assert Tokens(None, folder).user("a") is Tokens(None, folder).user("b") is None


@pytest.mark.parametrize(("token", "mode"), [(None, 0o644), ("secret", 0o640)])
def test_an_address_is_for_everyone_only_if_it_holds_no_secret(tmp_path, token, mode):
    prepare_folder(tmp_path / "servers", everyone=True)
    prepare_folder(tmp_path / "servers")  # As a successor job does.
    address = Address(url="https://node:1/v1", certificate="c", model="m", token=token)
    assert publish(tmp_path / "servers", "a", address).stat().st_mode & 0o777 == mode


def test_an_account_at_its_limit_is_refused_and_another_is_not(url, folder, engine):
    endless = {"type": "json_schema", "json_schema": {"schema": ENDLESS}}
    short = {"model": TINY, "messages": FRANCE, "max_tokens": 1}
    long = short | {"max_tokens": None, "stream": True, "response_format": endless}
    with ExitStack() as stack:
        own, second_process, other = (
            stack.enter_context(client(url, token))
            for token in (proofs.Proof(folder).token(), proofs.Proof(folder).token(), TOKEN)
        )
        for _ in range(2):
            stack.enter_context(own.stream("POST", "/v1/chat/completions", json=long))
        refused = second_process.post("/v1/chat/completions", json=short | {"user": "another"})
        assert refused.status_code == 429 and "2 requests under way" in refused.text
        assert other.post("/v1/chat/completions", json=short).is_success
    wait_until(lambda: not engine.running, pause_s=0.02)


def finished(engine, request):
    events, done = [], threading.Event()
    engine.submit(
        request, lambda event: isinstance(event, str) or (events.append(event), done.set())
    )
    assert done.wait(PATIENCE_S) and isinstance(events[0], Completion)
    return events[0]


def test_a_flood_at_most_triples_the_work_before_anothers_turn_ends(engine, monkeypatch):
    forward, work = engine.network.forward, []

    def counted(feeds):
        work.append(1 + engine.limits.speculation_cost * sum(len(feed.tokens) for feed in feeds))
        return forward(feeds)

    def turn(name):
        start = len(work)
        for step in range(3):
            asked = user(f"{step} " + "word " * 60)
            finished(engine, Request(asked, json_grammar(ENDLESS), max_tokens=6, user=name))
        return sum(work[start:])

    monkeypatch.setattr(engine.network, "forward", counted)
    alone, flood = turn("alone"), []
    engine._shares.charge({"flood": 1}, 1000)
    with pytest.raises(ModelBusy):
        for number in range(200):
            asked = user(f"{number} " + "more " * 600)
            request = Request(asked, json_grammar(ENDLESS), max_tokens=1000, user="flood")
            flood.append(engine.submit(request, lambda event: None))
    try:
        assert turn("patient") < 3 * alone
        assert any(sequence.past.length for sequence in flood)
    finally:
        for sequence in flood:
            sequence.cancel()
    wait_until(lambda: not engine.running and not engine.waiting, pause_s=0.02)


def test_use_is_shared_by_tokens_and_fades():
    now = [0.0]
    shares = FairShare(lambda: now[0])
    shares.charge({"heavy": 3, "light": 1}, 8)
    assert shares.expects_one_before("heavy", 1) and not shares.expects_one_before("light", 1)
    assert shares.load("light", 16) > shares.load("heavy", 1)
    now[0] = HALF_LIFE_S
    assert (shares.used("heavy"), shares.used("light"), shares.used("new")) == (3, 1, 0)
    assert not shares.expects_one_before("heavy", 1)


def test_the_cache_tells_nothing_of_another_users_words(engine):
    system = {"role": "system", "content": "You are the same for everybody."}

    def cached(name, text):
        request = Request([system, *user(text)], max_tokens=1, fixed_messages=1, user=name)
        return finished(engine, request).cached_tokens

    secret = "My project studies a rare illness of the liver."
    cached("first", secret)
    assert 0 < cached("second", secret) == cached("third", "Unrelated.") < cached("first", secret)


def test_a_failure_is_logged_without_its_text(engine, monkeypatch, caplog):
    def fail(feeds):
        raise ValueError("private" + " words")

    monkeypatch.setattr(engine.network, "forward", fail)
    engine.submit(Request(FRANCE, max_tokens=1), lambda event: None)
    record = logging.makeLogRecord(vars(wait_until(lambda: caplog.records)[0]) | {"exc_text": None})
    logged = WithoutMessages().format(record)
    assert "ValueError" in logged and "in fail" in logged and "private words" not in logged


def test_the_search_models_answer_over_the_network_as_they_do_here(url):
    texts = ["Scratch is purged after 30 days.", "Ask for a GPU with --gres.", "x " * 9000]
    with client(url, TOKEN) as http:
        remote = RemoteEncoders(lambda path, body: http.post(f"/v1/{path}", json=body).json())
        local = LocalEncoders(print)
        assert np.allclose(
            remote.embed(EMBEDDING, texts, True), local.embed(EMBEDDING, texts), 0, 0.01
        )
        assert remote.score(RERANKING, ["how do I get a gpu"] * 3, texts).argmax() == 1
        assert "cluster" in remote.vocabulary(EMBEDDING)
        for body, status in [
            ({"model": TINY, "texts": ["a"]}, 404),
            ({"model": EMBEDDING, "texts": ["a"] * 65}, 400),
        ]:
            assert http.post("/v1/search/embed", json=body).status_code == status


def test_a_client_searches_by_keywords_while_its_server_is_down(url, monkeypatch):
    from assistant.model.connection import Connection
    from assistant.model.errors import ModelUnavailable

    def down(*_):
        raise ModelUnavailable("Down.")

    monkeypatch.setattr(models, "is_full_install", lambda: False)
    monkeypatch.setenv("BATCHMATE_MODEL_URL", url)
    monkeypatch.setenv("BATCHMATE_API_KEY", TOKEN)
    said = []
    index = indexing.open_index(load_site(LAB_SITE), announce=said.append)
    with monkeypatch.context() as patch:
        patch.setattr(Connection, "call", down)
        patch.setattr(indexing, "RETRY_S", 1000)
        assert index.search_in("site", "time limit")[0].relevance is None
    assert said == ["No model server answers. The search uses keywords alone."]
    index._set_aside = index._set_aside[0], 0
    assert index.search_in("site", "time limit")[0].relevance is not None


def test_a_search_is_sent_to_no_other_kind_of_server(monkeypatch):
    monkeypatch.setattr(models, "is_full_install", lambda: False)
    listing = (200, {"data": [{"id": "m", "owned_by": "another"}]}, {})
    with serving(lambda _: listing) as (address, seen):
        monkeypatch.setenv("BATCHMATE_MODEL_URL", address)
        assert indexing.open_index(load_site(LAB_SITE)).search_in("site", "time limit")
    assert "time limit" not in repr(seen)
