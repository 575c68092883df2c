"""The chain and the account behind Console: deployments, bids and money, on a clock that tests can move."""

import time
from dataclasses import dataclass, field

import yaml

BLOCK, HOUR, DOLLAR = 6, 3600, 1_000_000
OWNER = "akash1" + "o" * 38


@dataclass
class Provider:
    """After `delay` seconds it bids `dollars` an hour or, by default, `share` of the order's ceiling."""

    letter: str
    region: str
    share: float = 0.5
    dollars: float = 0
    delay: int = 12
    gpu: str = ""  # In place of what is asked for.
    is_withdrawn: bool = False
    has_authority: bool = True  # An authority has signed its certificate.
    starts_nothing: bool = False
    host: str = ""
    port: int = 0

    @property
    def address(self):
        return "akash1" + self.letter * 38


def usual_providers():
    return [
        Provider("a", "us-west", share=0.6123456),
        Provider("c", "eu-central", share=0.1, is_withdrawn=True),
        Provider("d", "ap-south", share=0.4876543, delay=24),
        Provider("e", "us-east", share=1.2),
        Provider("f", "eu-north", share=0.7, delay=18),
        Provider("g", "sa-east", share=0.9),
    ]


@dataclass
class Deployment:
    dseq: str
    text: str
    judged: dict
    created_at: float
    hours: "int | None"
    is_open: bool = True
    funds: float = DOLLAR / 2
    paid: float = 0
    provider: "Provider | None" = None
    price: float = 0
    leased_at: "float | None" = None
    settled_at: float = 0
    closing_reason: str = ""
    has_manifest: bool = False
    reports: int = 0
    workload: object = field(default=None, repr=False)

    @property
    def sdl(self):
        return yaml.safe_load(self.text)

    @property
    def resources(self):
        return self.judged["groups"][0]["resources"]

    @property
    def ceiling(self):
        return sum(float(one["price"]["amount"]) * one["count"] for one in self.resources)

    @property
    def ends_at(self):
        return self.leased_at + self.hours * HOUR if self.leased_at and self.hours else None

    @property
    def is_leased(self):
        return self.is_open and self.provider is not None and not self.closing_reason

    def price_of(self, provider):
        return provider.dollars * DOLLAR / 600 or self.ceiling * provider.share


class Market:
    def __init__(self):
        self.providers = usual_providers()
        self.deployments = []
        self.credit = 1000 * DOLLAR
        self.enforces_limits = True
        self.offset = 0

    def now(self):
        return time.time() + self.offset

    def advance(self, seconds):
        self.offset += seconds

    def create(self, text, judged, hours):
        self.credit -= DOLLAR / 2
        dseq = str(int(self.now() * 1000) + len(self.deployments))
        self.deployments.append(Deployment(dseq, text, judged, self.now(), hours))
        return self.deployments[-1]

    def bidders(self, deployment):
        age = self.now() - deployment.created_at
        return [
            one
            for one in self.providers
            if one.delay <= age and deployment.price_of(one) <= deployment.ceiling
        ]

    def is_bid_open(self, deployment, provider):
        is_fresh = self.now() - deployment.created_at < provider.delay + 300
        return deployment.is_open and not deployment.provider and is_fresh and not provider.is_withdrawn

    def lease(self, deployment, provider):
        deployment.provider, deployment.price = provider, deployment.price_of(provider)
        deployment.leased_at = deployment.settled_at = self.now()
        self.top_up(deployment)

    def top_up(self, deployment):
        hourly = deployment.price * 600
        if deployment.funds < 24 * hourly:
            added = max(0, min(48 * hourly - deployment.funds, self.credit - 5 * DOLLAR))
            self.credit, deployment.funds = self.credit - added, deployment.funds + added

    def end_lease(self, deployment, reason):
        if deployment.is_leased:
            deployment.closing_reason = reason
            if deployment.workload:
                deployment.workload.stop()

    def close(self, deployment, reason="lease_closed_owner"):
        self.end_lease(deployment, reason)
        self.credit, deployment.funds, deployment.is_open = self.credit + deployment.funds, 0, False

    def settle(self):
        """Charges for each block that has passed."""
        for one in self.deployments:
            if one.is_open and not one.provider and self.now() - one.created_at > 600:
                self.close(one)
            while one.is_leased and one.settled_at <= self.now():
                if self.enforces_limits and one.ends_at and one.settled_at >= one.ends_at:
                    self.close(one)
                elif one.funds < one.price:
                    self.close(one, "lease_closed_reason_insufficient_funds")
                else:
                    one.funds, one.paid = one.funds - one.price, one.paid + one.price
                    one.settled_at += BLOCK
                    self.top_up(one)

    def open_deployments(self):
        return [one for one in self.deployments if one.is_open]
