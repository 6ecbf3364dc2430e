"""The twins of finance.php."""

import math

import torch
from torch import Tensor
from twins import Results, twin


@twin(1e-11)
def drawdown(returns: Tensor) -> Results:
    prices = returns.cumsum(1).exp()
    peaks = prices.cummax(1).values
    return [(1 - prices / peaks).amax(1)]


@twin(1e-4)
def underwater(returns: Tensor) -> Results:
    wealth = (1 + returns).cumprod(0)
    peaks = wealth.cummax(0).values
    return [(1 - wealth / peaks).mean(0), wealth[-1]]


@twin(1e-9)
def best_trade(changes: Tensor) -> Results:
    prices = 100 + changes.cumsum(0)
    cheapest = prices.cummin(0).values
    return [(prices - cheapest).max()]


@twin(1e-11)
def black_scholes(spot: Tensor, strike: Tensor, years: Tensor) -> Results:
    rate, volatility = 0.03, 0.25
    spread = volatility * years.sqrt()
    d1 = ((spot / strike).log() + (rate + volatility**2 / 2) * years) / spread
    discounted = strike * (-rate * years).exp()
    call = spot * torch.special.ndtr(d1) - discounted * torch.special.ndtr(d1 - spread)
    return [call, call - spot + discounted]


@twin(1e-4)
def asian_option(shocks: Tensor, strikes: Tensor) -> Results:
    paths = 100 * (0.0001 + 0.02 * shocks).cumsum(1).exp()
    payoffs = (paths.mean(1, keepdim=True) - strikes).clamp(min=0)
    return [payoffs.mean(0) * math.exp(-0.03)]


@twin(1e-10)
def value_at_risk(holdings: Tensor, scenarios: Tensor) -> Results:
    losses = -(holdings @ scenarios.T)
    limit = losses.quantile(0.99, dim=1, keepdim=True)
    return [limit, (losses - limit).clamp(min=0).mean(1) / 0.01]


@twin(1e-10)
def rolling_volatility(prices: Tensor) -> Results:
    returns = prices.log().diff(dim=1)
    return [returns.unfold(1, 21, 1).std(-1) * math.sqrt(252)]


@twin(1e-9)
def minimum_variance(returns: Tensor, held: Tensor) -> Results:
    own = returns[held]
    centred = own - own.mean(2, keepdim=True)
    covariance = centred @ centred.mT / own.shape[2] + 1e-5 * torch.eye(24, dtype=own.dtype, device=own.device)
    weights = torch.linalg.solve(covariance, own.new_ones(24, 1)).squeeze(-1)
    return [weights / weights.sum(1, keepdim=True)]
