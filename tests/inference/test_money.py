import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from placebench.errors import ConfigError
from placebench.inference.client import ModelClient
from placebench.inference.spending import Ceiling, Spending
from placebench.journal.messages import Request
from tests.chain import query, summarize_all
from tests.inference.helpers import CENT_A_REPLY, buy, picture, questions, segments, statuses, under
from tests.servers import Answer, Failure


def test_a_ceiling_counts_the_requests_in_flight(server, home_with):
    server.delay_s = 0.02
    replies, client = buy(home_with(**CENT_A_REPLY, concurrency=64), questions(100), under(0.10))
    assert (statuses(replies), server.count) == ({"ok": 10, "unasked": 90}, 10)
    assert "ceiling of $0.10 is reached" in client.stopped
    assert not client.is_fatal


def test_replies_that_cost_less_than_the_worst_case_use_the_ceiling_up(server, home_with):
    server.reply = Answer(output_tokens=2)
    replies, _ = buy(home_with(**CENT_A_REPLY), questions(100), under(0.10))
    assert 0.09 < sum(reply.cost_usd or 0 for reply in replies) <= 0.10


def test_runs_at_once_draw_on_one_ceiling(server, home_with):
    home, server.delay_s = home_with(**CENT_A_REPLY), 0.02
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda start: buy(home, questions(60)[start::2], under(0.15)), (0, 1)))
    assert server.count == 15


def test_a_ceiling_is_remembered_after_the_state_is_deleted(server, home_with):
    home = home_with(**CENT_A_REPLY)
    buy(home, questions(3), under(0.05))
    shutil.rmtree(home.state)
    buy(home, questions(10), under(0.05))
    assert server.count == 5
    buy(home, questions(10), under(0.02, "another command"))
    assert server.count == 7


def test_the_tightest_of_several_ceilings_rules(server, home_with):
    buy(home_with(**CENT_A_REPLY), questions(10), Spending((Ceiling("a", 1), Ceiling("b", 0.03))))
    assert server.count == 3


@pytest.mark.parametrize(
    ("usd", "words"), [(0, "allows no purchase"), (0.001, "lower the model's `max_tokens`")]
)
def test_a_ceiling_below_one_request_buys_nothing_and_says_why(server, home_with, usd, words):
    _, client = buy(home_with(**CENT_A_REPLY), questions(3), under(usd))
    assert (server.count, words in client.stopped) == (0, True)


@pytest.mark.parametrize(
    "outcome", [Answer(input_tokens=None), Answer(delay_s=30)], ids=["uncounted", "timed out"]
)
def test_a_request_of_unknown_cost_is_charged_as_the_worst_case(server, home_with, outcome):
    server.reply = outcome
    buy(home_with(**CENT_A_REPLY, timeout_s=0.5, concurrency=1), questions(10), under(0.02))
    assert 1 <= server.count <= 2


def test_a_rejected_request_is_not_charged(server, home_with):
    server.reply = lambda got: Failure(400) if got.prompt < "q5" else "fine"
    assert statuses(buy(home_with(**CENT_A_REPLY), questions(10), under(0.05))[0]) == {"error": 5, "ok": 5}


def test_an_unknown_price_cannot_run_under_a_ceiling_and_is_unknown_without_one(server, home_with):
    with pytest.raises(ConfigError, match="price of m is unknown"):
        buy(home_with(), questions(1), under(100))
    assert server.count == 0
    assert ModelClient(home_with(), "m", "d").estimate(questions(1), Spending())[0].cost_usd is None
    assert buy(home_with(), questions(1))[0][0].cost_usd is None


def test_a_mended_price_applies_to_what_was_bought(server, home_with):
    buy(home_with(price={"input": 0, "output": 1}), questions(1))
    (reply,), _ = buy(home_with(price={"input": 0, "output": 1000}), questions(1))
    assert (reply.cost_usd, server.count) == (pytest.approx(0.01), 1)


def test_a_quote_leaves_out_what_the_journal_holds_and_counts_images(server, home_with):
    home = home_with(price={"input": 1, "output": 2})
    buy(home, questions(1))
    plain = Request("x" * 4000, typical_reply="y" * 400)
    requests = [*questions(1), plain, replace(plain, images=(picture(home, "red"),))]
    held, text, seen = ModelClient(home, "m", "d").estimate(requests, Spending())
    assert (held.is_held, held.cost_usd, text.is_held, server.count) == (True, 0, False, 1)
    assert (text.input_tokens, text.output_tokens) == (1008, 100)
    assert text.cost_usd == pytest.approx(0.001208)
    assert seen.input_tokens > text.input_tokens
    assert ModelClient(home, "m", "d").estimate([plain], Spending(is_batch=True))[
        0
    ].cost_usd == pytest.approx(0.000604)


def test_a_quote_needs_no_key_but_says_that_it_is_missing(home_with, caplog):
    assert (
        len(
            ModelClient(home_with(api_key_env="NOT_SET_ANYWHERE"), "m", "d").estimate(
                questions(2), Spending()
            )
        )
        == 2
    )
    assert caplog.text.count("set NOT_SET_ANYWHERE") == 1


def test_purchases_count_each_paid_reply_once_though_a_segment_was_copied(server, home_with):
    server.reply = lambda got: Failure(400) if got.prompt == "q0" else "fine"
    home = home_with(**CENT_A_REPLY)
    buy(home, questions(4))
    (segment,) = segments(home)
    shutil.copy(segment, segment.with_name("conflicted copy.jsonl"))
    summarize_all(home)
    paid = query(home, "FROM spend").iloc[0]
    assert (paid["n_requests"], paid["cost_usd"]) == (3, pytest.approx(0.03))
