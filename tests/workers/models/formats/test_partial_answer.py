from transom_workers.models.backends.protocol import Finish, ReasoningDelta, TextDelta
from transom_workers.models.formats import partial_answer
from transom_workers.models.formats.partial_answer import PartialAnswer


def test_a_long_answer_is_shown_in_ever_larger_steps_and_whole_at_its_end():
    shown = []
    answer = PartialAnswer(lambda text: shown.append(len(text)))
    for _ in range(20_000):
        answer.add(TextDelta("ten chars "))
        answer.show()
    answer.add(Finish("stop"))
    assert answer.finish("a model").message.text == "ten chars " * 20_000
    assert shown[:3] == [10, 20, 30] and shown[-1] == 200_000
    assert sum(shown) < 100 * 200_000


def test_tagged_reasoning_never_shows_even_when_a_tag_is_split():
    shown = []
    answer = PartialAnswer(shown.append)
    for character in "<think>secret</think>\n\nFour.":
        answer.add(TextDelta(character))
        answer.show()
    answer.add(Finish("stop"))
    message = answer.finish("a model").message
    assert shown == ["F", "Fo", "Fou", "Four", "Four."]
    assert (message.reasoning, message.text) == ("secret", "Four.")


def test_reasoning_that_never_ends_fills_the_draft(monkeypatch):
    monkeypatch.setattr(partial_answer, "MAX_CHARS", 10)
    answer = PartialAnswer()
    answer.add(ReasoningDelta({"reasoning_content": "and so on, "}))
    assert answer.is_full
