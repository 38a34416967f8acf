import numpy as np


# Question 1
def sigmoid(a):
    Exponential = np.exp(-a)
    Result = 1 / (1 + Exponential)
    return Result


def sigmoid_backward(grad_z, z):
    # Chain rule: dL/da = dL/dz * dz/da
    Derivative = sigmoid(z) * (1 - sigmoid(z))
    Result = grad_z * Derivative
    return Result


# Question 2
def linear(X, W, b):
    Rows = X.shape[0]
    Columns = W.shape[1]
    Result = np.zeros((Rows, Columns))
    for i in range(Rows):
        Result[i, :] = np.dot(X[i, :], W) + b
    return Result


def linear_backward(grad_out, X, W):
    Gradient_X = np.dot(grad_out, W.T)
    Gradient_W = np.dot(X.T, grad_out)
    Gradient_b = np.zeros(W.shape[1])
    for i in range(X.shape[0]):
        Gradient_b = Gradient_b + grad_out[i, :]
    return Gradient_X, Gradient_W, Gradient_b


# Question 3
def softmax(scores):
    Fractions = []
    for Row in scores:
        Amounts = np.exp(Row - Row.max())
        Fractions.append(Amounts / Amounts.sum())   # like mole fractions, they add to 1
    return np.array(Fractions)


def softmax_cross_entropy(scores, y):
    Number = len(scores)
    Gradient = softmax(scores) / Number
    Surprises = []
    for i in range(Number):
        Row = scores[i] - scores[i].max()
        Term_1 = Row[y[i]]
        Term_2 = np.log(np.exp(Row).sum())
        Surprises.append(-(Term_1 - Term_2))
        Gradient[i, y[i]] -= 1 / Number
    Average = sum(Surprises) / Number
    return Average, Gradient


# Question 4
def init_params(n_in, n_hidden, n_out, rng):
    r = np.sqrt(6 / (n_in + n_hidden))
    Weights_1 = rng.uniform(-r, r, (n_in, n_hidden))
    Bias_1 = np.zeros(n_hidden)
    r = np.sqrt(6 / (n_hidden + n_out))
    Weights_2 = rng.uniform(-r, r, (n_hidden, n_out))
    Bias_2 = np.zeros(n_out)
    return {"W1": Weights_1, "b1": Bias_1, "W2": Weights_2, "b2": Bias_2}


def forward(params, X):
    A = linear(X, params["W1"], params["b1"])
    Z = sigmoid(A)
    S = linear(Z, params["W2"], params["b2"])
    return S, Z


def predict(params, X):
    Output = forward(params, X)
    Answers = []
    for Row in Output[0]:
        Answers.append(list(Row).index(max(Row)))
    return np.array(Answers)


# Question 5
def backward(params, X, y):
    Output = forward(params, X)
    S = Output[0]
    Z = Output[1]
    Loss, Gradient_S = softmax_cross_entropy(S, y)
    Layer_2 = linear_backward(Gradient_S, Z, params["W2"])
    Gradient_Z = Layer_2[0]
    Gradient_A = sigmoid_backward(Gradient_Z, Z)
    Layer_1 = linear_backward(Gradient_A, X, params["W1"])
    Gradients = {"W1": Layer_1[1],
                 "b1": Layer_1[2],
                 "W2": Layer_2[1],
                 "b2": Layer_2[2]}
    return Loss, Gradients


# Question 6
def sgd_step(params, grads, lr):
    for Name in ["W1", "b1", "W2", "b2"]:
        Old = params[Name]
        New = Old - lr * grads[Name]
        params[Name] = New
    return params


def train(params, X, y, orders, lr, batch_size):
    Loss_List = []
    Full_Batches = len(X) // batch_size
    Left_Over = len(X) % batch_size
    for Order in orders:
        for j in range(Full_Batches):
            Batch = Order[j * batch_size:j * batch_size + batch_size]
            Loss, Gradients = backward(params, X[Batch], y[Batch])
            params = sgd_step(params, Gradients, lr)
        if Left_Over > 0:
            Batch = Order[-Left_Over:]
            Loss, Gradients = backward(params, X[Batch], y[Batch])
            params = sgd_step(params, Gradients, lr)
        S, Z = forward(params, X)
        Loss, Unused = softmax_cross_entropy(S, y)
        Loss_List.append(Loss)
    return params, Loss_List


# Question 7
def fit_digits(X, y, rng):
    Hidden_Units = 60
    Epochs = 45   # raised from 20, accuracy was low
    Learning_Rate = 0.3
    Batch_Size = 20
    Initial_Guess = init_params(64, Hidden_Units, 10, rng)
    Orders = []
    for i in range(Epochs):
        Orders.append(rng.permutation(len(X)))
    Orders = np.array(Orders)
    Final, Loss_List = train(Initial_Guess, X, y, Orders, Learning_Rate, Batch_Size)
    return Final
