import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.handoff.phrases import built_in
from core.handoff.reading import asks_for_person, has_subject, rejects_answer
from core.records.handoff import HandoffSettings

PLAIN = HandoffSettings()


def cases(lines):
    return pytest.mark.parametrize("text", [line.strip() for line in lines.strip().splitlines()])


@cases("""
    Can I talk to a human?
    I WANT TO SPEAK WITH A REAL PERSON!!!
    i wanna chat with somebody from your team
    Agent, please
    representative
    No, I need a human
    no i want a human
    Why can’t I talk to a person?
    I don't want to talk to a bot
    I don't want a refund, I want to speak to your manager
    Put me through to customer service.
    Is there someone I can speak to?
    Could someone call me back?
    How do I talk to a human
    Get me a supervisor
    can i speak to a represenative
    talk to a humna
    Is there anyone else I can talk to?
    I'd like an agent now
    This is useless. Human please
    Are you a bot? Transfer me to an operator
    Could I have a word with the store manager?
    Please have someone from your team contact me
    Switch me to support
    I want a callback
    Je veux parler à un conseiller
    je voudrais parler a quelqu’un svp
    Passez-moi un responsable
    Un humain, s'il vous plaît
    Pouvez-vous me mettre en relation avec un agent ?
    Est-ce que je peux avoir une vraie personne ?
    Je ne veux pas parler à un robot
    J'aimerais joindre un conseiller.
    Puis-je parler au service client ?
""")
def test_a_request_for_a_person_is_heard(text):
    assert asks_for_person(text, PLAIN)


@cases("""
    Are you a human?
    Am I talking to a real person?
    Is this a bot or a human?
    My travel agent booked it
    I need to speak to a travel agent first
    I don't need to talk to a human
    No need to transfer me to an agent, thanks
    I do not want a human, just the tracking link
    Can I cancel without having to talk to someone?
    Do I need to speak to an agent to cancel?
    I spoke to an agent yesterday
    I have to talk to my manager first
    I'll talk to someone at home and come back
    Agent, where is my order?
    I need a manager account
    Is it safe for human consumption?
    Can I transfer my ticket to another person?
    Can you transfer to someone else's account?
    How do I contact human resources?
    Can I switch to the team edition?
    How do I connect to a support stand?
    Do you need a person to sign for it?
    Êtes-vous un humain ?
    Je parle à un robot ou à un humain ?
    Pas besoin de parler à un conseiller
    Je ne veux pas parler à un agent, juste le suivi
    Mon agent immobilier a fait la demande
    J'ai parlé à un conseiller hier
    Je vais en parler à quelqu'un chez moi
    Une table pour une personne
    Le vélo doit être rappelé ?
""")
def test_a_mention_or_a_refusal_is_no_request(text):
    assert not asks_for_person(text, PLAIN)


@cases("""
    That's wrong.
    No, that’s not correct
    This is not helpful at all
    That doesn't help
    That doesn't answer my question
    That's not what I asked
    You're useless
    you dont understand
    Wrong answer
    That didn't work.
    That still isn't helping
    You can't help me
    You didn't answer me
    You already said that
    C'est faux.
    Ça ne m'aide pas du tout
    ca m aide pas
    Ce n'est pas ce que j'ai demandé
    Vous ne répondez pas à ma question
    Votre réponse est inutile
    Tu n'as rien compris
    Ça ne sert à rien
""")
def test_a_rejected_answer_is_heard(text):
    assert rejects_answer(text, PLAIN)


@cases("""
    Not a problem, thanks
    Ce n'est pas grave, merci !
    My parcel is late again, this is ridiculous
    You sent the wrong size
    That's the wrong colour, I ordered blue
    Sorry, I gave you the wrong number
    The pump is useless, I want to return it
    It doesn't work when I plug it in
    That's not wrong
    I'm not saying that's wrong
    What do I do if that doesn't help?
    I got a lamp that didn't work
    Remove the charge that is not accurate
    This is not what I ordered
    Can't you help me with a return?
    That was not bad at all
    Mon colis est en retard, c'est inadmissible
    Ce n'est pas faux
    Ce n'est pas ce que j'ai commandé
    J'ai reçu la mauvaise taille
    Et si ça ne m'aide pas ?
    Pas de problème
""")
def test_annoyance_at_something_else_rejects_no_answer(text):
    assert not rejects_answer(text, PLAIN)


@cases("""
    Hello!
    Good morning, I have a quick question
    yes
    Yes please, go ahead
    ORD-10442
    My order number is #A1042
    jo@example.com
    Thanks, that's all 👍
    Are you a human?
    Not a problem, thanks
    Bonjour, j'ai besoin d'aide
    Oui, c'est la commande n° 1042
    Ce n'est pas grave, merci !
""")
def test_small_talk_names_no_subject(text):
    assert not has_subject(text)


@cases("""
    Hi, what is the capital of Peru?
    Bonjour, une recette de crêpes ?
    天気
""")
def test_a_greeting_does_not_hide_a_subject(text):
    assert has_subject(text)


@pytest.mark.parametrize(
    ("text", "urgent"),
    [
        ("I can't log in", True),
        ("You charged me twice", True),
        ("Je n'arrive pas à me connecter", True),
        ("J'ai été débité deux fois", True),
        ("I was not charged twice, I checked", False),
        ("URGENT!!! where is my parcel", False),
    ],
)
def test_urgency_is_about_access_and_money(text, urgent):
    assert built_in("urgent").found_in(text) is urgent


def test_an_agent_adds_phrases_and_switches_others_off():
    own = HandoffSettings(request_phrases="Mitarbeiter\nstill waiting\n🆘\n人工", ignored_phrases="live chat")
    heard = ["Einen MITARBEITER bitte", "I'm still waiting!", "🆘", "请转人工", "Get me a human"]
    unheard = ["Mitarbeiterrabatt", "I am waiting", "I'm not still waiting", "Live chat"]
    assert [text for text in heard + unheard if asks_for_person(text, own)] == heard
    assert asks_for_person("Live chat", PLAIN)


def test_a_request_after_a_pasted_document_is_heard():
    assert asks_for_person("lorem ipsum " * 50_000 + "\nCan I talk to a human?", PLAIN)


@given(st.text(), st.text(min_size=1))
def test_any_text_and_any_phrase_can_be_read(text, phrase):
    own = HandoffSettings(request_phrases=phrase, ignored_phrases=phrase[::-1])
    assert asks_for_person(text, own) in (True, False)
