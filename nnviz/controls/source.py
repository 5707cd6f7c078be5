"""A choice of where a panel's data comes from."""

from nnviz.controls.editors import ChoiceEditor
from nnviz.core.settings import Field
from nnviz.drawing.host import Host


class SourceEditor(ChoiceEditor):
    """Choosing "file" asks for one, if none is open."""

    def __init__(self, host: Host, field: Field) -> None:
        assert field.control
        super().__init__(host, field, field.control)

    def set(self, value: object) -> None:
        if value == "file" and self.host.frame().data is None:
            self.show_value(self.value)
            self.host.open_data()
        else:
            super().set(value)
