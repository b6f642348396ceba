from .datasets.dataset import Dataset as Dataset
from .datasets.open import open_dataset as open_dataset
from .errors import InputError as InputError
from .numbers.reading import Reading as Reading
from .prediction import Prediction as Prediction
from .recognition.recognizer import Recognizer as Recognizer
from .search.knn import KNN as KNN
