"""An SVM-Light-TK model's fragments and norm curve, with no retraining."""

import streamlit as st

from pages.widgets.imported.results import describe_model, offer_scoring, show_mined
from pages.widgets.shell.navigation import link_to
from pages.widgets.shell.session import tab_memory, workspace
from pages.widgets.text import user_errors
from tkcore import load_svmlight_model
from tkcore.formats.files.sources import Upload

st.title("Imported model")
st.caption(
    "If you have a model trained with SVM-Light-TK, open it here to see which fragments it relies on. "
    "Nothing is trained again, and the kernel's settings are read from the file."
)
upload = st.file_uploader("The model file that svm_learn wrote")
if upload is not None and upload.file_id != tab_memory().get("model upload"):
    with user_errors():
        workspace().mode.check_upload(upload.size)
        opened = upload.name, load_svmlight_model(Upload(upload.name, upload.getvalue()))
        tab_memory().update({"model": opened, "model upload": upload.file_id})
if "model" not in tab_memory():
    link_to("data", "No such file? Train a model here on your own trees")
    st.stop()

name, model = tab_memory()["model"]
describe_model(name, model)
show_mined(name, model)
offer_scoring(model)
