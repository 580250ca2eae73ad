"""`transom keys`."""

from transom.config import Config
from transom.db.store import Tx
from transom.errors import Refused
from transom.identity import audit, keys
from transom.identity.identification import identify, rules_of
from transom.identity.keys import Key
from transom.identity.people import Account
from transom.text import storable
from transom_cli import wiring
from transom_cli.commands.people import required_person
from transom_cli.console import remark, say, table, when


async def create(config: Config, who: str, label: str) -> None:
    person = required_person(who)
    async with wiring.open_store(config) as store:
        number, secret = await store.write(_create, person, storable(label))
        is_not_let_in = await store.read(_is_not_let_in, config, person)
    say(secret)
    remark(f"That is key {number}, for {person}. It cannot be shown again.")
    if is_not_let_in:
        remark("It works only while they may DM the bot, which they may not now. Add them to allow_from, or pair them.")
    if not config.http.api:
        remark("The API is off. Set `listen` and `api = true` under [http], and restart.")


def _create(tx: Tx, account: Account, label: str) -> tuple[int, str]:
    number, secret = keys.create(tx, account, label)
    audit.record(tx, "key.created", audit.OPERATOR, subject=account.key, detail=f"key {number}")
    return number, secret


def _is_not_let_in(tx: Tx, config: Config, account: Account) -> bool:
    """False where that is not known yet."""
    person = identify(tx, config, account)
    return rules_of(tx, config, account.platform) is not None and not (person.may_dm or person.unverified)


async def list_keys(config: Config) -> None:
    async with wiring.open_store(config) as store:
        found = await store.read(keys.listing)
    if not found:
        say("There are no keys. `transom keys create telegram:1111` makes one.")
        return
    rows = [(key.id, str(key.account), f"...{key.ending}", when(key.at), key.label) for key in found]
    table([("NUMBER", "PERSON", "ENDS IN", "CREATED", "LABEL"), *rows])


async def revoke(config: Config, which: str) -> None:
    async with wiring.open_store(config) as store:
        revoked = await store.write(_revoke, which.strip())
    if not revoked:
        raise Refused("There is no such key. Give its number in `transom keys list`, its holder, or the key itself.")
    for key in revoked:
        say(f"Revoked key {key.id} of {key.account}.")


def _revoke(tx: Tx, which: str) -> list[Key]:
    if itself := keys.find(tx, which):
        chosen = [itself]
    else:
        account = required_person(which) if ":" in which else None
        chosen = [key for key in keys.listing(tx) if which == str(key.id) or key.account == account]
    for key in chosen:
        keys.revoke(tx, key.id)
        audit.record(tx, "key.revoked", audit.OPERATOR, subject=key.account.key, detail=f"key {key.id}")
    return chosen
