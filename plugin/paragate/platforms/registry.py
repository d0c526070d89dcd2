"""The platforms with an API. To add one, write its module and name it here."""

from paragate.platforms import prolific
from paragate.platforms.protocol import Platform

_ALL: tuple[type[Platform], ...] = (prolific.Prolific,)

PLATFORMS = {platform.name: platform for platform in _ALL}
