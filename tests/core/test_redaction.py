import random
import string

import pytest

from transom.logs import HIDDEN, hide, holds_token


def noise(length, alphabet=string.ascii_letters + string.digits):
    """Tokens are assembled so that secret scanners pass over this file."""
    return "".join(random.Random(length).choices(alphabet, k=length))


TOKENS = {
    "telegram": f"123456789:AA{noise(33)}",
    "discord": f"MT{noise(24)}.G{noise(5)}.{noise(38)}",
    "slack bot": f"xoxb-{'1' * 12}-{'2' * 13}-{noise(24)}",
    "slack app": f"xapp-1-A0123456789-{'2' * 13}-{noise(64, '0123456789abcdef')}",
    "anthropic": f"sk-ant-api03-{noise(90)}",
    "deepseek": f"sk-{noise(32, '0123456789abcdef')}",
    "google": f"AIza{noise(35)}",
    "groq": f"gsk_{noise(52)}",
    "hugging face": f"hf_{noise(34, string.ascii_letters)}",
    "github": f"ghp_{noise(36)}",
    "aws": f"AKIA{noise(16, string.ascii_uppercase)}",
    "pem": f"PRIVATE KEY-----\n{noise(64)}\n{noise(63)}=",
}


@pytest.mark.parametrize("token", TOKENS.values(), ids=TOKENS)
def test_what_logs_hide_the_index_refuses(token):
    assert hide(f'key: "{token}"', ()) == f'key: "{HIDDEN}"'
    assert holds_token(f'key: "{token}"')


@pytest.mark.parametrize(
    "text",
    [
        "xoxb-1234567890-your-bot-token",
        "123456789:YOUR_TELEGRAM_BOT_TOKEN_GOES_HERE",
        "sk-ant-api03-" + "x" * 40,
        "ghp_" + "X" * 36,
        "AKIAIOSFODNN7EXAMPLE",
        "hf_hub_download_with_progress(sk-toggleable-label-container)",
        "postgresql://user:password@host/name",
        "-----BEGIN PRIVATE KEY-----\n...",
    ],
)
def test_a_manuals_placeholder_is_no_token(text):
    assert not holds_token(text)


@pytest.mark.parametrize(
    "form",
    [
        "https://u:{}@host/",
        "https://{}@host/",
        "api_key={}",
        "wss://host/?ticket={}&a=1",
        "/v1?api_key={}",
        "Bearer {}",
    ],
)
def test_a_credential_is_known_by_where_it_stands(form):
    assert hide(form.format("plain" * 4), ()) == form.format(HIDDEN)
