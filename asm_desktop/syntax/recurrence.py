"""Run Stanza's LSTMs on padded batches, the only kind for which torch has a fused CPU kernel."""

import os
import re
from functools import partial
from typing import Any

import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

# Those that read a whole sentence or stretch. Stanza uses their outputs and not their last states.
_SENTENCE_READERS = re.compile(r"rnn2?|(tagger|parser)lstm\..*")
_WEIGHTS = ("weight_ih_l0", "weight_hh_l0", "bias_ih_l0", "bias_hh_l0")


def fuse_lstms(model: Any) -> None:
    # Hardly two batches have the same shape, so kernels that were kept would only take memory.
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "0")
    for name, lstm in model.named_modules():
        is_reader = isinstance(lstm, torch.nn.LSTM) and _SENTENCE_READERS.fullmatch(name)
        if is_reader and lstm.bidirectional and lstm.num_layers == 1 and lstm.weight_ih_l0.is_cpu:
            lstm.forward = partial(_both_ways, _one_way(lstm, ""), _one_way(lstm, "_reverse"))


def _one_way(lstm: Any, suffix: str) -> Any:
    half = torch.nn.LSTM(lstm.input_size, lstm.hidden_size).eval()
    half.load_state_dict({name: getattr(lstm, name + suffix) for name in _WEIGHTS})
    return half


def _both_ways(forwards: Any, backwards: Any, packed: Any, start: Any = None) -> Any:
    """Each sequence is reversed within its own length, so padding always comes last."""
    padded, lengths = pad_packed_sequence(packed)
    steps = torch.arange(len(padded))[:, None]
    mirror = torch.where(steps < lengths, lengths - 1 - steps, steps), torch.arange(len(lengths))
    first, second = (start and (start[0][[way]], start[1][[way]]) for way in (0, 1))
    outputs = forwards(padded, first)[0], backwards(padded[mirror], second)[0][mirror]
    return pack_padded_sequence(torch.cat(outputs, 2), lengths), (torch.empty(0), torch.empty(0))
