"""Console's HTTP API over a Market, with faults on demand."""

import asyncio
import json
import secrets
from collections import defaultdict
from datetime import datetime, timezone
from email.utils import formatdate

from aiohttp import web

from harness.akash_stand_in.judges import ask_sdk, faults_by_openapi
from harness.akash_stand_in.market import BLOCK, DOLLAR, OWNER, Market

KEY = "ac.sk.test." + "k3y" * 20
ROUTES = {
    "create": ("POST", "/v1/deployments"),
    "list": ("GET", "/v1/deployments"),
    "status": ("GET", "/v1/deployments/{dseq}"),
    "close": ("DELETE", "/v1/deployments/{dseq}"),
    "bids": ("GET", "/v1/bids"),
    "provider": ("GET", "/v1/providers/{address}"),
    "lease": ("POST", "/v1/leases"),
    "limit": ("GET", "/v2/deployment-settings/{dseq}"),
    "extend": ("PATCH", "/v2/deployment-settings/{dseq}"),
    "token": ("POST", "/v1/create-jwt-token"),
}


class Refusal(Exception):
    def __init__(self, status, code, message=""):
        self.status, self.code, self.message = status, code, message or code.replace("_", " ")


class LostReply(Exception):
    """The connection is dropped."""


def take(holder, name, kind):
    value = holder.get(name) if isinstance(holder, dict) else None
    if type(value) is not kind:
        raise Refusal(400, "validation_error", f"{name} must be a {kind.__name__}")
    return value


def coins(amount):
    return {"denom": "uact", "amount": f"{amount:.18f}"}


def lease_id(deployment, provider):
    return {
        "owner": OWNER,
        "dseq": deployment.dseq,
        "gseq": 1,
        "oseq": 1,
        "provider": provider.address,
        "bseq": 0,
    }


def offer_of(group, provider):
    resources = json.loads(json.dumps(group["resource"]))
    asked = resources["gpu"]["attributes"][:1]
    for attribute in asked:
        attribute["key"] = (
            f"vendor/nvidia/model/{provider.gpu}" if provider.gpu else attribute["key"].replace("*", "t4")
        )
    resources["gpu"]["attributes"] = asked
    return {"resources": resources, "count": group["count"]}


class Console(Market):
    def __init__(self, start_workload):
        """`start_workload` takes a deployment whose provider has got the manifest."""
        super().__init__()
        self.start_workload = start_workload
        self.knows_limits = True
        self.is_down = False
        self.calls, self.violations, self.tokens = [], [], {}
        self.before, self.after = defaultdict(list), defaultdict(list)

    def application(self):
        application = web.Application()
        for name, (method, route) in ROUTES.items():
            application.router.add_route(method, route, self.handler(name))
        return application

    def handler(self, name):
        async def handle(request):
            try:
                status, value = (
                    (201 if name in ("create", "token") else 200),
                    await self.answer(name, request),
                )
            except Refusal as refusal:
                status = refusal.status
                value = {
                    "error": "Error",
                    "message": refusal.message,
                    "code": refusal.code,
                    "type": "client_error",
                }
            except LostReply:
                request.transport.abort()
                return web.Response()
            return web.json_response(
                value, status=status, headers={"Date": formatdate(self.now(), usegmt=True)}
            )

        return handle

    async def answer(self, name, request):
        if self.is_down:
            raise Refusal(503, "service_unavailable")
        body = await request.json() if request.can_read_body else None
        parameters = {**request.match_info, **request.query}
        self.violations += faults_by_openapi(ROUTES[name][1], request.method, parameters, body)
        self.calls.append(name)
        if "Authorization" in request.headers:
            raise Refusal(400, "bad_request", "give one of x-api-key and Authorization")
        if name != "provider" and request.headers.get("x-api-key") != KEY:
            raise Refusal(401, "unauthorized", f"Invalid API key {request.headers.get('x-api-key')}")
        self.settle()
        await self.befall(self.before[name])
        if body is not None and name != "lease":
            body = take(body, "data", dict)
        value = await getattr(self, f"on_{name}")(body, **parameters)
        await self.befall(self.after[name])
        return value if name == "provider" else {"data": value}

    @staticmethod
    async def befall(faults):
        """Each fault is for one request: an exception to raise, a function to call, or None."""
        fault = faults.pop(0) if faults else None
        if isinstance(fault, Exception):
            raise fault
        if fault:
            await asyncio.to_thread(fault)

    def find(self, dseq):
        found = [one for one in self.deployments if one.dseq == dseq]
        if not found:
            raise Refusal(404, "not_found", "Deployment not found")
        return found[0]

    def describe(self, one, **lease_fields):
        state = {"funds": [coins(one.funds)], "transferred": [coins(one.paid)]}
        leases = []
        if one.provider:
            lease = {
                "id": lease_id(one, one.provider),
                "price": coins(one.price),
                "reason": one.closing_reason,
            }
            leases.append({**lease, "state": "active" if one.is_leased else "closed", **lease_fields})
        deployment = {"id": {"owner": OWNER, "dseq": one.dseq}, "hash": one.judged["hash"]}
        deployment["state"] = "active" if one.is_open else "closed"
        return {"deployment": deployment, "leases": leases, "escrow_account": {"state": state}}

    def hours_in(self, data, most):
        hours = take(data, "runtimeLimitHours", int)
        if not 1 <= hours <= most:
            raise Refusal(400, "validation_error", "runtimeLimitHours is out of range")
        return hours

    async def on_create(self, data):
        text = take(data, "sdl", str)
        hours = self.hours_in(data, 48) if self.knows_limits and "runtimeLimitHours" in data else None
        judged = await asyncio.to_thread(ask_sdk, sdl=text)
        if "error" in judged:
            raise Refusal(400, "bad_request", "Invalid SDL: " + judged["error"])
        if self.credit < DOLLAR / 2:
            raise Refusal(402, "payment_required", "Not enough balance")
        made = self.create(text, judged, hours)
        return {
            "dseq": made.dseq,
            "manifest": judged["manifest"],
            "signTx": {"code": 0, "transactionHash": "A1", "rawLog": ""},
        }

    async def on_list(self, _, skip="0", limit="100"):
        skip, limit, listed = int(skip), int(limit), self.open_deployments()
        if limit > 100:
            raise Refusal(400, "validation_error", "limit is at most 100")
        pagination = {
            "total": len(listed),
            "skip": skip,
            "limit": limit,
            "hasMore": skip + limit < len(listed),
        }
        return {
            "deployments": [self.describe(one) for one in listed[skip : skip + limit]],
            "pagination": pagination,
        }

    async def on_status(self, _, dseq):
        one = self.find(dseq)
        one.reports += one.has_manifest
        # At first the provider does not answer.
        has_status = one.is_leased and one.reports > 2
        return self.describe(one, status=await asyncio.to_thread(one.workload.status) if has_status else None)

    async def on_close(self, _, dseq):
        self.close(self.find(dseq))
        return {"success": True}

    async def on_bids(self, _, dseq):
        one = self.find(dseq)
        bids = [
            {
                "id": lease_id(one, provider),
                "state": "open" if self.is_bid_open(one, provider) else "closed",
                "price": coins(one.price_of(provider)),
                "resources_offer": [offer_of(group, provider) for group in one.resources],
            }
            for provider in self.bidders(one)
        ]
        # So that no test waits for real blocks.
        self.advance(2 * BLOCK if bids or self.now() - one.created_at < 30 else 10 * BLOCK)
        return [{"bid": bid} for bid in bids]

    def provider_at(self, address):
        found = [one for one in self.providers if one.address == address]
        if not found:
            raise Refusal(404, "not_found", "Provider not found")
        return found[0]

    async def on_provider(self, _, address):
        one = self.provider_at(address)
        attributes = [{"key": "region", "value": one.region, "auditedBy": []}]
        return {
            "owner": address,
            "hostUri": f"https://{one.host}:{one.port}",
            "isOnline": True,
            "attributes": attributes,
        }

    async def on_lease(self, body):
        (wanted,) = take(body, "leases", list)
        one, provider = self.find(take(wanted, "dseq", str)), self.provider_at(take(wanted, "provider", str))
        if not one.is_leased:
            is_there = (take(wanted, "gseq", int), take(wanted, "oseq", int)) == (1, 1)
            if not (is_there and provider in self.bidders(one) and self.is_bid_open(one, provider)):
                raise Refusal(400, "bad_request", "the bid is no longer open")
            if self.knows_limits and one.hours is None:
                self.violations.append("a lease without a time limit")
            self.lease(one, provider)
        await self.befall(self.before["manifest"])
        if body.get("manifest", one.judged["manifest"]) != one.judged["manifest"]:
            raise Refusal(502, "manifest_not_delivered", "the manifest does not have the deployment's hash")
        if not one.has_manifest:
            one.workload, one.has_manifest = await asyncio.to_thread(self.start_workload, one), True
        return await self.on_status(None, one.dseq)

    async def on_limit(self, _, dseq):
        one = self.find(dseq)
        end = (
            datetime.fromtimestamp(one.ends_at, timezone.utc).strftime("%FT%T.000Z") if one.ends_at else None
        )
        limit = {"runtimeLimitHours": one.hours, "runtimeEndsAt": end} if self.knows_limits else {}
        return {"dseq": dseq, "autoTopUpEnabled": True, **limit}

    async def on_extend(self, data, dseq):
        one = self.find(dseq)
        if data.get("autoTopUpEnabled") is False or not one.is_open:
            raise Refusal(400, "bad_request")
        if self.knows_limits:
            hours = self.hours_in(data, min((one.hours or 0) + 48, 8760))
            if hours < (one.hours or 0):
                raise Refusal(400, "bad_request", "a limit cannot be lowered")
            one.hours = hours
        return await self.on_limit(None, dseq)

    async def on_token(self, data):
        now, lifetime = int(self.now()), take(data, "ttl", int)
        claims = {"version": "v1", "iss": OWNER, "iat": now, "nbf": now, "exp": now + lifetime}
        claims["leases"] = take(data, "leases", dict)
        # The SDK judges by this machine's clock.
        shifted = {**claims, **{name: claims[name] - int(self.offset) - 1 for name in ("iat", "nbf", "exp")}}
        verdict = await asyncio.to_thread(ask_sdk, claims=shifted)
        if not verdict.get("isValid"):
            raise Refusal(400, "validation_error", str(verdict))
        token = secrets.token_hex(16)
        self.tokens[token] = claims
        return {"token": token}

    def allows(self, token, provider, scope):
        claims = self.tokens.get(token)
        if not claims or claims["exp"] < self.now():
            return False
        grants = claims["leases"].get("permissions") or [{**claims["leases"], "provider": provider.address}]
        return any(one["provider"] == provider.address and scope in one["scope"] for one in grants)
