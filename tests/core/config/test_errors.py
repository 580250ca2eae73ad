import traceback
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from transom.config import load_config
from transom.config.keys import every_key, variable
from transom.errors import ConfigError

SECRET = "s3cr3t-value"
PROFILE = '[[profiles]]\nname = "main"\nmodel = "m"\n'
SERVER = '[[tools.mcp]]\nname = "a"\ncommand = "c"\n'


@pytest.mark.parametrize(
    ("toml", "line", "advice"),
    [
        ("\n[telegram]\nadmin = [\n  1,\n]", 3, "telegram.admin is not a known key. Did you mean admins?"),
        ("[telegarm]", 1, "Did you mean telegram?"),
        ('[limits]\nredis_url = "x"', 2, "Did you mean redis_url? A key belongs to the last [table]"),
        (f"{PROFILE}{PROFILE}modle = 1", 7, "profiles[1].modle is not a known key. Did you mean model?"),
        (f'{PROFILE}default_model = "n"', 4, "repeats model"),
        ('home = "x"', 1, "TRANSOM_HOME"),
        ('[agents.defaults]\nworkspace = "C:\\Users\\ada"', 2, "Windows path in single quotes"),
        ('[agents.defaults]\nworkspace = "C:\\temp\\notes"', 2, "Windows path in single quotes"),
        ("[agents.defaults]\nworkspace = 'C:\\ws'", 2, "this is not Windows"),
        (f"[telegram]\ntoken = “{SECRET}”", 2, "Curly quotes"),
        (f"[telegram]\ntoken = {SECRET}", 2, "Text goes in quotes"),
        (f"[telegram]\ntoken: {SECRET}", 2, "`key = value`"),
        (f'[telegram]\ntoken\u00a0= "{SECRET}"', 2, "non-breaking"),
        (f'[telegram]\ntoken = """{SECRET}\n\n[http]\n', 2, "Check the quotes"),
        ("[tools]\nenabled = False", 2, "lower case"),
        ("[tools]\nmax_steps = 1,000", 2, "no separators"),
        ("```toml\n[tools]\n```", 1, "Remove the ``` lines"),
        ("[tools]\n[tools]", 2, "once"),
        ('[profiles]\nname = "a"', 1, "[[profiles]], in double brackets"),
        (
            "\n[telegram]\nadmins = [1]",
            2,
            "telegram.token is missing. Add it to its table, or set TRANSOM_TELEGRAM__TOKEN",
        ),
        (f'[telegram]\ntoken = "{SECRET}"\nadmins = 1', 3, "must be a list"),
        (f'[telegram]\ntoken = ["{SECRET}"]', 2, "must be text"),
        (f'[telegram]\ntoken = "{SECRET}\\nx"', 2, "line break"),
        ('[telegram]\ntoken = "${OOPS"', 2, "stray ${"),
        (f'[slack]\nbot_token = "xapp-{SECRET}"\napp_token = "xoxb-1"', 2, "holds an app token"),
        ("[agents.defaults]\nbootstrapMaxChars = 0", 2, "must be greater than 0"),
        (f'[agents.defaults]\nqueue = "{SECRET}"', 2, "'collect', 'followup', 'steer' or 'interrupt'"),
        ('[agents.defaults]\ntimezone = "berlin"', 2, "Did you mean Europe/Berlin?"),
        ('[agents.defaults]\ntimezone = "Europe"', 2, "is not a time zone"),
        ('[agents.defaults]\nprofile = "main"', 2, "there are none"),
        (f'{PROFILE}fallbacks = ["mian"]', 4, "names no profile. Did you mean main?"),
        (f'{PROFILE}fallbacks = ["main"]', 4, "the profile itself"),
        (f'{PROFILE}[context.rag]\nprofile = "{SECRET}"', 5, "Use one of: main."),
        (f'{PROFILE}[telegram]\ntoken = "t"\n[telegram.groups.-5]\nprofile = "x"', 7, "names no profile"),
        (PROFILE + PROFILE.replace("main", "Main"), 5, "an earlier profile"),
        (PROFILE + PROFILE.replace("main", "default"), 5, "`/model default`"),
        (PROFILE.replace("main", "my model"), 2, "cannot be typed after /model"),
        (f'{PROFILE}base_url = "localhost:11434"', 4, "https:// or http://"),
        (f'redis_url = "http://:{SECRET}@host"', 1, "redis:// or rediss://"),
        (f'redis_url = "redis://:{SECRET}/x@host"', 1, "%2F"),
        (f'database_url = "mysql://u:{SECRET}@host"', 1, "postgresql://"),
        ('[discord]\ntoken = "t"\ngateway_url = "https://x"', 3, "wss://"),
        ('[tools.web_fetch]\nallow_private = ["10.1.0.0/16", "http://wiki"]', 2, "no scheme or port"),
        ("[limits]\nmax_attachment_mb = inf", 2, "must be a finite number"),
        ("[http]\nlisten = 8787", 2, "host:port"),
        ('[http]\nlisten = "localhost:99999"', 2, "host:port"),
        ("[http]\nconsole = true", 2, "needs listen"),
        ('[http]\npublic_url = "bot.example.org"', 2, "https://"),
        ('[http]\npublic_url = "https://example.org/bot"', 2, "a host name of its own"),
        ('[heartbeat]\nactive_hours = "8am-10pm"', 2, "08:00-22:00"),
        ('[heartbeat]\ndeliver_to = "1111"', 2, "telegram:1111"),
        ("[heartbeat]\nenabled = true", 2, "needs deliver_to"),
        (f'{SERVER}url = "http://x"', 1, "not both"),
        ('[[tools.mcp]]\nname = "a"', 1, "needs either"),
        (SERVER * 2, 5, "an earlier server"),
    ],
)
def test_a_fault_names_its_line_and_its_fix_and_no_value(fault, toml, line, advice):
    message = fault(toml)
    assert message.startswith(f"transom.toml, line {line}: ")
    assert advice in message
    assert SECRET not in message


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("TRANSOM_TELEGRAM_TOKEN", SECRET, "Did you mean TRANSOM_TELEGRAM__TOKEN?"),
        ("TRANSOM_LIMITS__MAX_WAIT", "1", "Did you mean TRANSOM_LIMITS__MAX_WAITING?"),
        ("TRANSOM_LIMITS__MAX_WAITING", SECRET, "must be a whole number"),
        ("TRANSOM_PROFILES__1__NAME", "a", "the next is TRANSOM_PROFILES__0"),
        ("TRANSOM_PROFILES", SECRET, "must be JSON"),
        ("TRANSOM_TELEGRAM__ADMINS", "1", "set TRANSOM_TELEGRAM__TOKEN"),
    ],
)
def test_a_fault_in_a_variable_names_the_variable(fault, name, value, advice):
    message = fault(**{name: value})
    assert message.startswith(f"{name} in the environment: ")
    assert advice in message
    assert SECRET not in message


@pytest.mark.parametrize("line", [f'KEY="{SECRET}', SECRET, f"KEY=“{SECRET}”", f"KEY: {SECRET}", "TRANSOM_TOOLS=3"])
def test_a_fault_in_the_dotenv_names_its_line(fault, line):
    Path(".env").write_text(f"# keys\nA=1\n\n{line}\n", encoding="utf-8")
    message = fault()
    assert message.startswith(".env, line 4")
    assert SECRET not in message


def test_a_misspelt_platform_key_is_a_fault_for_a_worker_too(fault):
    assert "Did you mean token?" in fault('[telegram]\ntokn = "t"', "worker")


def test_a_traceback_would_show_no_value_either(load):
    with pytest.raises(ConfigError) as caught:
        load(f'[slack]\nbot_token = "{SECRET}"')
    assert SECRET not in "".join(traceback.format_exception(caught.value))


def test_what_is_not_a_text_file_is_refused(tmp_path):
    Path("picture.toml").write_bytes(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    with pytest.raises(ConfigError, match="not plain text"):
        load_config(Path("picture.toml"))
    with pytest.raises(ConfigError, match="cannot be read"):
        load_config(tmp_path)


VALUES = [
    "1",
    "-1",
    "x",
    "[]",
    "[1]",
    "[[]]",
    "[null]",
    "{}",
    '{"a": null}',
    "[{}]",
    "null",
    "nan",
    "${",
    "~x",
    "http://[",
]


@settings(derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.dictionaries(st.sampled_from([variable(key) for key, _ in every_key()]), st.sampled_from(VALUES), max_size=3),
    st.sampled_from(["all", "gateway", "worker"]),
)
def test_any_value_for_any_key_loads_or_is_blamed_on_its_variable(environ, variables, role):
    environ.update(variables)
    try:
        assert load_config(role=role).workspace.is_absolute()
    except ConfigError as error:
        assert all(line.split()[0] in variables for line in str(error).split("\n"))
    finally:
        for name in variables:
            del environ[name]
