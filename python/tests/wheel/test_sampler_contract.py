"""Optuna's own tests for samplers."""

import blocktune
import pytest
from optuna.testing import pytest_samplers


class TestSampler(
    pytest_samplers.BasicSamplerTestCase,
    pytest_samplers.RelativeSamplerTestCase,
    pytest_samplers.MultiObjectiveSamplerTestCase,
):
    @pytest.fixture
    def sampler(self):
        return blocktune.optuna.Sampler
