"""What headers and labels mean, in the major languages.

Words are matched without case or accents. A * stands for any further letters at that end of a word,
and Chinese, Japanese and Korean words match anywhere.
"""

import re
from functools import lru_cache

from regworkbench.tables.values.date_spellings import folded

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0900-\u097f])*|\d+")
_CAMEL_CASE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")


@lru_cache(maxsize=1 << 15)
def words_of(header: str) -> tuple[str, ...]:
    return tuple(
        _WORD.findall(folded(_CAMEL_CASE.sub(" ", header[:300].replace("ŷ", "yhat").replace("Ŷ", "yhat"))))
    )


class Meaning:
    def __init__(self, spellings: str) -> None:
        listed = folded(spellings).split()
        self._anywhere = [word for word in listed if word[0] >= "\u2e80"]
        self._starts = tuple(word[:-1] for word in listed if word.endswith("*"))
        self._ends = tuple(word[1:] for word in listed if word.startswith("*"))
        self._whole = set(listed)
        self.rough_pattern = "(?i)" + "|".join({*spellings.split(), *listed}).replace("*", "")
        """Picks out, from millions of labels, the few that are worth a closer look."""
        self.found_in = lru_cache(maxsize=1 << 15)(self._found_in)

    def is_exactly(self, word: str) -> bool:
        return word in self._whole

    def means(self, word: str) -> bool:
        if word in self._whole or word.startswith(self._starts) or word.endswith(self._ends):
            return True
        return not word.isascii() and any(part in word for part in self._anywhere)

    def says_only(self, header: str) -> bool:
        """Whether every word of the header has this meaning."""
        return bool(words_of(header)) and all(map(self.means, words_of(header)))

    def _found_in(self, header: str) -> bool:
        return any(map(self.means, words_of(header)))


ACTUAL = Meaning(
    "actual* true truth ytrue ytest groundtruth gt observ* obs measured measurement experiment*"
    " expt realized realised outturn ist istwert* istumsatz istmenge tatsächlich* gemessen*"
    " messwert* beobacht* réel réelle réels réelles réalisé* mesuré* constaté* medido medida"
    " reales reale reali reais realizado effettiv* osservat* misurat* consuntivo werkelijk*"
    " gemeten waargenomen faktisk* utfall toteutunut toteuma rzeczywist* skutečn* tényleges"
    " gerçek* aktual факт* наблюд* измерен* реальн* πραγματικ* الفعلي* فعلي* वास्तविक 実績 実測 実際 観測"
    " 正解 实际 實際 真实 真實 实测 观测 실제 실측 실적 관측"
    " yobs qobs tobs yact istabsatz istkosten iststunden realisatie wykonanie tény thực בפועל"
)
MAYBE_ACTUAL = Meaning(
    "real y target label test exp act reference ref outcome response gold ziel cible objetivo"
    " sale sold certified verkaufspreis kaufpreis"
)
PREDICTED = Meaning(
    "predict* pred preds ypred yhat hat forecast* fcst fcast fc estimat* fitted projection*"
    " projected modeled modelled simulated calc calculated computed nowcast prognos* prognoz*"
    " prognó* vorhersag* vorhergesagt* geschätzt* schätz* berechnet* prévu* prévis* prédi* estimé*"
    " calculé* pronóstic* previst* predett* prevision* stima stimat* voorspel* geschat* ennuste*"
    " przewid* předpov* predik* előrejelz* tahmin* öngör* прогноз* предсказ* расчёт* πρόβλεψ*"
    " المتوقع* متوقع* توقع* अनुमानित पूर्वानुमान 予測 予想 推定 見込 预测 預測 预估 估计 예측 예상 추정"
    " *prognose *vorhersage *schätzung *forecast *predicted *prediction"
    " ycalc yfit qsim zestimate assessed appraised scored תחזית"
)
MAYBE_PREDICTED = Meaning(
    "expected expectation fit est sim model modell modèle modelo modello output oof erwartet*"
    " attendu* esperad* atteso verwacht* модель оценка"
    " valuation avm verkehrswert consensus"
)
FILLER = Meaning("total value values of the wert valeur valor valore de")
PLANNED = Meaning(
    "plan planned budget soll planwert sollwert planabsatz planumsatz begroting presupuesto orçado terv"
    " план 計画 计划 계획"
)
MODEL_NAME = Meaning(
    "arima sarima* autoarima ets prophet xgb* lgb* lightgbm catboost gbm gbr gbdt rf randomforest"
    " forest lasso ridge elasticnet ols glm gam linear linreg regression regressor svr svm knn mlp"
    " nn ann cnn rnn lstm gru tft nbeats deepar transformer neural tree boost* ensemble naive"
    " baseline holt theta var tcn nhits croston tbats"
)
DERIVED = Meaning(
    "error* err resid* diff* delta deviation abs ae ape se sem sd std stdev stddev sigma variance"
    " var uncertainty mae mse rmse mape bias loss accuracy ratio lower upper lo hi lwr upr ci"
    " bound interval confidence excess flag rank fehler* abweichung* differenz* erreur* écart*"
    " résidu* erro errore diferen* desvi* scarto fout afwijking błąd ошибк* отклонен* остат*"
    " разниц* 誤差 误差 残差 差異 差异 偏差 下限 上限 오차 잔차"
)
MAYBE_DERIVED = Meaning("low high min max pct percent change previous prev prior cum cumulative ytd")
COUNT = Meaning("n num nb number count cnt anzahl")
LAGGED = Meaning("lag previous prev prior")
LOWER = Meaning("lower low lo lwr lb lcl lpl min minimum untere untergrenze inférieur* inferior* нижн* 下限")
UPPER = Meaning("upper high hi upr ub ucl upl max maximum obere obergrenze supérieur* superior* верхн* 上限")
INTERVAL = Meaning("bound bounds limit ci pi conf confidence interval band grenze borne limite граница")
IDENTIFIER = Meaning(
    "id ids idx index key uuid guid sku code no nr num number n° nº row unnamed serial kennung nummer"
    " identifi* código codice numéro número номер код 番号 编号 序号 編號 번호"
)
COUNTER = Meaning("obs observation experiment measurement")
"""Headers of measured values, and also of their running numbers."""
CODE = Meaning("pos position konto account acct version release ip chapter section *periode *nummer")
CODE_OF = Meaning("id code código codice codigo код")
"""As a header's first word, as in "code postal"."""
NAMES_A_CODE = Meaning(
    "id ids key code no nr number identifi* *nummer kennung código codice numéro número номер код"
    " 番号 编号 編號 번호 コード sku ean upc gtin isbn barcode serial account acct konto phone zip zipcode"
    " postcode postal plz postleitzahl fips gauge gage station site store shop branch filiale group"
    " fold kfold"
)
"""As a header's last word."""
LABEL = Meaning("name nom nombre nome naam sample item product compound имя название 名前 名称 이름")
CALENDAR = Meaning(
    "year yr month week day hour quarter weekday period fold step horizon epoch jahr monat periode woche"
    " kw tag année an mois semaine jour año mes semana día anno mese jaar maand год месяц неделя"
    " день 年度 年份 月份 연도"
)
YEAR = Meaning("year yr yyyy jahr année año ano anno jaar rok år год 年 년 연도")
MONTH = Meaning("month mnth mth mon mo mm monat mois mes mês mese maand miesiąc månad месяц 月 월")
DAY = Meaning("day dy dd da tag jour día dia giorno dag dzień день 日 일")
HOUR = Meaning("hour hr hh stunde heure hora ora uur godzina час 時 时")
HORIZON = Meaning("horizon horizont horizonte orizzonte ahead leadtime fh горизонт")
MAYBE_HORIZON = Meaning("lead lag step steps h offset vorlauf")
ORIGIN = Meaning(
    "cutoff origin made issued issue created snapshot vintage version run cycle asof as published init"
    " reference erstellt stand"
)
"""Of the date on which a forecast was made."""
DATE = Meaning(
    "date* time timestamp ds dt datum zeit* fecha data dato tarih дата время"
    " 日付 日時 年月 日期 时间 時間 날짜 일자"
)
GROUP = Meaning(
    "group* region* categor* segment* class type store shop branch site location country city"
    " family famille familia brand town district"
    " state area zone department channel market team gruppe kategori* filiale land groupe pays"
    " grupo país tienda gruppo regio регион группа категория город 地域 地区 区域 分類 类别 店舗 지역"
)
MODEL = Meaning(
    "model models method algorithm algo estimator forecaster learner modell methode verfahren"
    " modèle modelo método modello metodo модель метод モデル 手法 模型 方法 모델"
)
TOTAL = Meaning(
    "total totals totale totali totales totais totaux totaal totalt sum summe gesamt gesamtsumme"
    " gesamtergebnis insgesamt endsumme somme suma soma somma summa som eindtotaal"
    " totalsumma ialt samlet samtals razem ogółem łącznie celkem součet spolu celkom összesen"
    " végösszeg yhteensä kokku kopā viso ukupno skupaj toplam σύνολο итого итог всего сумма всього"
    " усього разом общо укупно grandtotal subtotal zwischensumme subtotaal subtotale"
    " teilergebnis delsumma mezisoučet 集計 汇总 소계"
    " 合計 合计 総計 总计 總計 小計 小计 합계 총계"
)
SUBTOTAL = Meaning("sub* sous zwischen* teil* del* mezi* 小計 小计 소계")
MAYBE_TOTAL = Meaning(
    "all alle tous todos tutti overall ergebnis average mean avg mittelwert durchschnitt moyenne promedio"
    " gemiddelde среднее 平均"
)
TOTAL_QUALIFIER = Meaning(
    "grand sub sous general général generale générale geral iš genel celkový całkowita końcowa complessivo"
    " общий γενικό kaikki"
)
STATISTIC = Meaning(
    "min max minimum maximum median count sd std stdev stddev dev standard deviation variance media mediana"
    " médiane mínimo máximo minimo massimo anzahl standardabweichung stabw écart type desviación estándar"
    " desvio padrão deviazione n mae mse rmse mape"
)
STATISTIC_PART = Meaning("standard dev type estándar padrão")
"""Only a part of a statistic's name."""
ERROR = Meaning(
    "error errors err residual residuals resid diff difference ape fehler abweichung differenz residuum"
    " residuen erreur erreurs écart résidu résidus erro errore residuo diferencia diferença scarto fout"
    " afwijking błąd ошибка отклонение разница 誤差 误差 残差 오차 잔차"
)
FOLD = Meaning("fold folds kfold cvfold foldid cv pli pliegue фолд フォールド 폴드")
"""Of a cross-validation."""
NOT_A_FOLD = Meaning("change")
"""As in "fold change"."""


def names_a_role(header: str) -> bool:
    return ACTUAL.found_in(header) or PREDICTED.found_in(header)


@lru_cache(maxsize=1 << 15)
def subject_of(header: str) -> frozenset[str]:
    """What a header is about, such as "load" in Forecast_Load."""
    roles = (ACTUAL, PREDICTED, MAYBE_PREDICTED, FILLER)
    return frozenset(word for word in words_of(header) if not any(role.means(word) for role in roles))
