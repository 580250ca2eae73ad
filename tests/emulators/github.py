"""GitHub's webhook deliveries, with the fields that its schemas give a `pull_request` event."""

import hmac
import json
from hashlib import sha1
from uuid import uuid4

API, SITE, NAME = "https://api.github.com", "https://github.com", "example-organisation/billing-service"
THEN = "2026-03-02T09:14:27Z"

USER_LINKS = """followers following{/other_user} gists{/gist_id} starred{/owner}{/repo} subscriptions organizations
repos events{/privacy} received_events"""
REPOSITORY_LINKS = """forks keys{/key_id} collaborators{/collaborator} teams hooks issue_events{/number} events
assignees{/user} branches{/branch} tags blobs{/sha} git_tags{/sha} git_refs{/sha} trees{/sha} statuses{/sha} languages
stargazers contributors subscribers subscription commits{/sha} git_commits{/sha} comments{/number}
issue_comment{/number} contents{+path} compare{/base}{/head} merges archive{/ref} downloads issues{/number}
pulls{/number} milestones{/number} notifications{?since,all,participating} labels{/name} releases{/id} deployments"""
REPOSITORY_FLAGS = """private fork has_issues has_projects has_downloads has_wiki has_pages has_discussions archived
disabled allow_forking is_template web_commit_signoff_required"""
REPOSITORY_COUNTS = "size stargazers_count watchers_count forks_count open_issues_count forks open_issues watchers"
MERGE_FLAGS = """allow_squash_merge allow_merge_commit allow_rebase_merge allow_auto_merge delete_branch_on_merge
allow_update_branch use_squash_pr_title_as_default"""
UNSET = "closed_at merged_at assignee milestone auto_merge active_lock_reason mergeable rebaseable merged_by"


def _links(base, names):
    return {"url": base} | {f"{each.partition('{')[0]}_url": f"{base}/{each}" for each in names.split()}


def _ids(id):
    return {"id": id, "node_id": f"R_kgDO{_sha(id)[:14]}"}


def _sha(of):
    return sha1(str(of).encode(), usedforsecurity=False).hexdigest()


def _user(login, id):
    pictures = {"avatar_url": f"https://avatars.githubusercontent.com/u/{id}?v=4", "gravatar_id": ""}
    rest = {"html_url": f"{SITE}/{login}", "type": "User", "user_view_type": "public", "site_admin": False}
    return {"login": login, **_ids(id), **pictures, **_links(f"{API}/users/{login}", USER_LINKS), **rest}


def _repository(owner):
    return {
        **_ids(724190355),
        "name": NAME.partition("/")[2],
        "full_name": NAME,
        "owner": owner,
        "html_url": f"{SITE}/{NAME}",
        "description": "Invoices, refunds and the ledger behind them",
        **_links(f"{API}/repos/{NAME}", REPOSITORY_LINKS),
        **dict.fromkeys(("created_at", "updated_at", "pushed_at"), THEN),
        "git_url": f"git://github.com/{NAME}.git",
        "ssh_url": f"git@github.com:{NAME}.git",
        "clone_url": f"{SITE}/{NAME}.git",
        "svn_url": f"{SITE}/{NAME}",
        **dict.fromkeys(("homepage", "mirror_url", "license")),
        **dict.fromkeys(REPOSITORY_FLAGS.split(), False),
        **dict.fromkeys(REPOSITORY_COUNTS.split(), 41),
        "language": "Python",
        "topics": [],
        "visibility": "public",
        "default_branch": "main",
    }


def pull_request(number):
    owner, author = _user(NAME.partition("/")[0], 90417253), _user("an-author", 5830214)
    repository, api, page = _repository(owner), f"{API}/repos/{NAME}/pulls/{number}", f"{SITE}/{NAME}/pull/{number}"

    def branch(ref):
        repo = repository | dict.fromkeys(MERGE_FLAGS.split(), True)
        return {"label": f"{owner['login']}:{ref}", "ref": ref, "sha": _sha(ref), "user": owner, "repo": repo}

    links = _links(api, "issue commits review_comments review_comment{/number} comments statuses")
    pull = {
        **links,
        **_ids(2210457000 + number),
        "html_url": page,
        "diff_url": f"{page}.diff",
        "patch_url": f"{page}.patch",
        "number": number,
        "state": "open",
        "title": f"Round refunds in step {number}",
        "user": author,
        "body": "Refunds were rounded for each line, so that a total could be a cent off. This rounds once. " * 6,
        "created_at": THEN,
        "updated_at": THEN,
        "merge_commit_sha": _sha(number),
        "assignees": [],
        "requested_reviewers": [_user("a-reviewer", 7712093)],
        "requested_teams": [],
        "labels": [{**_ids(6120558), "url": f"{API}/repos/{NAME}/labels/bug", "name": "bug", "color": "d73a4a"}],
        "head": branch(f"rounding-{number}-x"),
        "base": branch("main"),
        "_links": {name.removesuffix("_url"): {"href": link} for name, link in links.items()},
        "author_association": "MEMBER",
        "mergeable_state": "unknown",
        **dict.fromkeys(UNSET.split()),
        **dict.fromkeys(("locked", "draft", "merged", "maintainer_can_modify"), False),
        **dict.fromkeys(("comments", "review_comments", "commits", "additions", "deletions", "changed_files"), 3),
    }
    organization = {"login": owner["login"], **_ids(owner["id"])}
    organization |= _links(f"{API}/orgs/{owner['login']}", "repos events hooks issues members{/member}")
    rest = {"repository": repository, "organization": organization, "sender": author}
    return {"action": "opened", "number": number, "pull_request": pull, **rest}


def delivery(secret, event, payload):
    """The keyword arguments of a POST. A redelivery is the same again."""
    body = json.dumps(payload, separators=(",", ":")).encode()
    headers = {"Content-Type": "application/json", "X-GitHub-Event": event, "X-GitHub-Delivery": str(uuid4())}
    headers["X-Hub-Signature-256"] = "sha256=" + hmac.new(secret.encode(), body, "sha256").hexdigest()
    return {"headers": headers, "data": body}
