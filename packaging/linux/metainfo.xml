<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>$id</id>
  <name>nnviz</name>
  <summary>See how neural networks work</summary>
  <summary xml:lang="pt_BR">Veja como as redes neurais funcionam</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <developer_name>$authors</developer_name>
  <description>
    <p>nnviz shows how neural networks work, from one neuron to the transformer. Every number on screen is computed, and a click shows its formula. Teachers project it in class, and students explore it by point and click.</p>
    <p xml:lang="pt_BR">O nnviz mostra como as redes neurais funcionam, de um neurônio ao transformer. Cada número na tela é calculado, e um clique mostra sua fórmula. Professores o projetam em aula, e estudantes o exploram com o mouse.</p>
  </description>
  <launchable type="desktop-id">nnviz.desktop</launchable>
  <provides>
    <binary>nnviz</binary>
    <mediatype>$media_type</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$day"/>
  </releases>
</component>
