"""How processes wake each other. SQL is the record, so a broker may lose anything: sweeps make up for it."""

from transom.broker.protocol import (
    Broker,
    Changed,
    Draft,
    LimitFound,
    QueryResult,
    Ready,
    Stop,
    TurnJob,
    WorkerQuery,
)

__all__ = ["Broker", "Changed", "Draft", "LimitFound", "QueryResult", "Ready", "Stop", "TurnJob", "WorkerQuery"]
